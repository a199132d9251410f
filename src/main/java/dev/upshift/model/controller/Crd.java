package dev.upshift.model.controller;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A CustomResourceDefinition.
 *
 * @param release the Helm release that its labels and annotations assign it to
 * @param version of the bundle that it came in, or of the release that Upshift last applied it for
 */
public record Crd(
        String name,
        Owner owner,
        @Nullable ObjectRef release,
        List<String> storedVersions,
        boolean convertsByWebhook,
        @Nullable Version version) {
    public static final String CHART_MARK = "upshift.dev/app-version";

    public String group() {
        return name.substring(name.indexOf('.') + 1);
    }

    public ObjectRef ref() {
        return ObjectKind.CUSTOM_RESOURCE_DEFINITION.named(name);
    }
}
