package dev.upshift.model.aws;

import dev.upshift.model.ObjectRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An Auto Scaling group that the user runs.
 *
 * @param templateVersion as Auto Scaling has it: a number, {@code $Latest} or {@code $Default}; missing without a
 *     launch template
 * @param instances those that are not on their way out
 */
public record SelfManagedGroup(
        String name, Nodegroup.Scaling scaling, @Nullable String templateVersion, List<Member> instances) {
    public record Member(String id, @Nullable Long templateVersion) {
        public boolean isAt(long version) {
            return templateVersion != null && templateVersion == version;
        }
    }

    public boolean launches(long version) {
        return Long.toString(version).equals(templateVersion);
    }

    public ObjectRef ref() {
        return ObjectRef.of("AutoScalingGroup", name);
    }
}
