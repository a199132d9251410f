package dev.upshift.model.aws.ec2;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An Auto Scaling group that the user runs.
 *
 * @param templateVersion as Auto Scaling has it: a number, {@code $Latest} or {@code $Default}; missing without a
 *     launch template
 * @param instances those that are not terminating
 * @param typesWithOwnTemplate the instance types that its mixed instances policy launches from another launch template
 */
public record SelfManagedGroup(
        String name,
        Nodegroup.Scaling scaling,
        @Nullable String templateVersion,
        List<Member> instances,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> typesWithOwnTemplate) {

    public record Member(String id, @Nullable Long templateVersion) {
        public boolean isAt(long version) {
            return templateVersion != null && templateVersion == version;
        }
    }

    public SelfManagedGroup with(int max, int desired, @Nullable String version, List<Member> members) {
        Nodegroup.Scaling sizes = new Nodegroup.Scaling(scaling.min(), max, desired);
        return new SelfManagedGroup(name, sizes, version, List.copyOf(members), typesWithOwnTemplate);
    }

    public boolean launches(long version) {
        return Long.toString(version).equals(templateVersion);
    }

    public ObjectRef ref() {
        return ObjectKind.AUTO_SCALING_GROUP.named(name);
    }
}
