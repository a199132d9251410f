package dev.upshift.run.step.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.plan.StepId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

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
        @Nullable JsonNode helmValues) {}
