package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.settings.Limit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An action, with everything that a reviewer needs to know about it.
 *
 * @param stage one minor version upgrade with its add-on and node updates, named after the version; the cluster serves
 *     traffic at its end
 * @param needs steps that must be done first
 * @param disrupts what workloads will notice, if anything
 * @param endsWayBack what can no longer be undone once this step starts
 * @param terraformVariables the values by which Terraform makes the change; empty where Upshift makes it itself
 */
public record Step(
        StepId id,
        StageId stage,
        List<StepId> needs,
        String why,
        @Nullable String disrupts,
        Duration estimate,
        @Nullable String endsWayBack,
        Action action,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> terraformVariables) {

    /** The setting that says how many such steps may run at once. */
    public Optional<Limit> limit() {
        return ActionTraits.of(action).limit();
    }

    public Gate gate() {
        return ActionTraits.of(action).gate();
    }

    public boolean isGatedOncePerRun() {
        return ActionTraits.of(action).gatedOncePerRun();
    }

    public Leaving leaving() {
        return ActionTraits.of(action).leaving();
    }

    public Step with(Action other) {
        return new Step(id, stage, needs, why, disrupts, estimate, endsWayBack, other, terraformVariables);
    }

    public Step needing(List<StepId> others) {
        return new Step(id, stage, others, why, disrupts, estimate, endsWayBack, action, terraformVariables);
    }

    public Step withoutTerraform() {
        return new Step(id, stage, needs, why, disrupts, estimate, endsWayBack, action, Map.of());
    }

    public boolean goesThroughTerraform() {
        return !terraformVariables.isEmpty();
    }
    /** Returns the node group or Fargate profile that this step deletes, automatically or as a manual step. */
    public Optional<ObjectRef> deletes() {
        return result(Goal.Deleted.class).map(Goal.Deleted::resource);
    }

    /** Returns the version that this step upgrades a component to, automatically or as a manual step. */
    public Optional<Goal.ComponentAt> upgrades() {
        return result(Goal.ComponentAt.class);
    }

    /** The lasting change that this step makes: a version, a deletion, or the goal of a manual step. */
    public Optional<Goal> result() {
        return ActionTraits.of(action).result();
    }

    private <G extends Goal> Optional<G> result(Class<G> kind) {
        return result().filter(kind::isInstance).map(kind::cast);
    }
}
