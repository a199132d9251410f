package dev.upshift.model.aws;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An EKS-managed add-on.
 *
 * @param configurationValues JSON or YAML. They may hold secrets, so a snapshot keeps only the default add-ons'.
 */
public record Addon(
        String name,
        Version version,
        Status status,
        @Nullable String configurationValues,
        @Nullable String serviceAccountRoleArn,
        List<String> podIdentityAssociations,
        List<Issue> healthIssues) {

    public Addon withConfigurationValues(@Nullable String values) {
        return new Addon(name, version, status, values, serviceAccountRoleArn, podIdentityAssociations, healthIssues);
    }

    public Addon withStatus(Status next, List<Issue> issues) {
        return new Addon(
                name, version, next, configurationValues, serviceAccountRoleArn, podIdentityAssociations, issues);
    }

    public ObjectRef ref() {
        return ObjectKind.ADDON.named(name);
    }
}
