package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.settings.Limit;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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

    public <G extends Goal> Optional<G> result(Class<G> kind) {
        return result().filter(kind::isInstance).map(kind::cast);
    }

    /** The steps that must be done before this one, however indirectly. */
    public Set<StepId> ancestorsAmong(List<Step> steps) {
        Map<StepId, Step> byId = steps.stream().collect(Collectors.toMap(Step::id, one -> one));
        Set<StepId> found = new TreeSet<>();
        // The step itself may have been reordered.
        Deque<StepId> next = new ArrayDeque<>(byId.getOrDefault(id, this).needs());
        while (!next.isEmpty()) {
            Step needed = byId.get(next.pop());
            if (needed != null && found.add(needed.id())) {
                next.addAll(needed.needs());
            }
        }
        return found;
    }

    /** The action, if it is of that kind. */
    public <A extends Action> Optional<A> action(Class<A> kind) {
        return Optional.of(action).filter(kind::isInstance).map(kind::cast);
    }
}
