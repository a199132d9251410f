package dev.upshift.run.step.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.plan.StepId;
import dev.upshift.store.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A copy of the data that a step is about to overwrite.
 *
 * @param addon as EKS described it
 * @param settings a default add-on's settings that are not as EKS ships them
 * @param objects a {@code List} that {@code kubectl apply} takes
 * @param helmValues the user's values of a Helm release
 */
public record Backup(
        String plan,
        StepId step,
        Instant takenAt,
        @Nullable Addon addon,
        @Nullable Nodegroup nodegroup,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<AddonSetting> settings,
        @Nullable JsonNode objects,
        @Nullable JsonNode helmValues) {
    public static Backup ofAddon(
            StepContext context, @Nullable Addon addon, List<AddonSetting> settings, @Nullable JsonNode objects) {
        return new Backup(
                context.saved().id(), context.step().id(), context.now(), addon, null, settings, objects, null);
    }

    /** Of a node group or a Fargate profile, as AWS describes it. */
    public static Backup ofCompute(StepContext context, @Nullable Nodegroup group, @Nullable JsonNode details) {
        return new Backup(
                context.saved().id(), context.step().id(), context.now(), null, group, List.of(), details, null);
    }

    public static Backup ofRelease(StepContext context, List<JsonNode> objects, ObjectNode values) {
        return new Backup(
                context.saved().id(),
                context.step().id(),
                context.now(),
                null,
                null,
                List.of(),
                Json.kubernetesList(objects),
                values);
    }
}
