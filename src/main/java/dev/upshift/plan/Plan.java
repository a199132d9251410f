package dev.upshift.plan;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Baseline;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operation on one cluster. A plan is self-contained, so it can be applied on a machine that has no other files.
 *
 * @param steps stage by stage, with each step after those that it depends on
 * @param costs the estimate for each strategy, for comparison
 * @param findings warnings, and what AWS or Karpenter will do on their own; a plan never contains a blocker
 * @param unread sources that could not be read during planning; confirming the plan accepts these gaps
 */
public record Plan(
        Operation operation,
        Target target,
        KubeVersion to,
        @Nullable Strategy strategy,
        List<Step> steps,
        List<TemporaryChange> brackets,
        List<Consent> consents,
        List<StrategyEstimate> costs,
        List<Finding> findings,
        List<UnreadableSource> unread,
        RunSettings settings,
        Origin origin,
        Baseline baseline) {

    public enum Operation {
        UPGRADE,
        ADDONS,
        ROLLBACK,
        LEAVE_FARGATE,
        RETURN_TO_FARGATE,
        RETIRE_NODEGROUP,
        REPLACE_NODEGROUP,
        CONTROLLER,
        NODES
    }

    /** Returns a plan that changes nothing. */
    public static Plan empty(Target target, Cluster cluster, Instant now) {
        Origin origin = new Origin(
                cluster.name(),
                cluster.arn(),
                cluster.createdAt(),
                now,
                cluster.version(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null);
        return new Plan(
                Operation.ADDONS,
                target,
                cluster.version(),
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                RunSettings.DEFAULTS,
                origin,
                Baseline.EMPTY);
    }

    public Direction direction() {
        return operation == Operation.ROLLBACK ? Direction.DOWN : Direction.UP;
    }

    /** Returns true for a rollback, and for the return of pods to Fargate. */
    public boolean restoresEarlierState() {
        return operation == Operation.ROLLBACK || operation == Operation.RETURN_TO_FARGATE;
    }

    /** Returns true if the plan removes every node while it runs. */
    public boolean goesOffline() {
        return strategy == Strategy.OFFLINE;
    }

    /** Returns the actions of one kind, in order. */
    public <A extends Action> Stream<A> actions(Class<A> kind) {
        return steps.stream().flatMap(step -> step.action(kind).stream());
    }

    /** Returns the temporary change that this step makes. */
    public Optional<TemporaryChange> openedBy(Step step) {
        return brackets.stream()
                .filter(change -> change.open().equals(step.id()))
                .findFirst();
    }

    /** Returns the names of the stages, in order. */
    public List<StageId> stages() {
        return steps.stream().map(Step::stage).distinct().toList();
    }

    public List<Step> stepsOf(StageId stage) {
        return steps.stream().filter(step -> step.stage().equals(stage)).toList();
    }

    public Optional<Step> step(StepId id) {
        return steps.stream().filter(step -> step.id().equals(id)).findFirst();
    }

    /** Such as "upgrade shop from 1.32 to 1.36". */
    public String title() {
        return switch (operation) {
            case UPGRADE -> "upgrade " + origin.clusterName() + " from " + origin.version() + " to " + to;
            case ROLLBACK -> "roll " + origin.clusterName() + " back from " + origin.version() + " to " + to;
            case ADDONS -> "update the add-ons of " + origin.clusterName() + " at " + to;
            case NODES -> "patch the nodes of " + origin.clusterName();
            case CONTROLLER ->
                steps.stream()
                        .flatMap(step -> step.upgrades().stream())
                        .reduce((earlier, later) -> later)
                        .map(goal -> "upgrade " + goal.name() + " on " + origin.clusterName() + " to " + goal.version())
                        .orElse("upgrade a controller on " + origin.clusterName());
            case LEAVE_FARGATE -> "move pods of " + origin.clusterName() + " off Fargate";
            case RETURN_TO_FARGATE -> "move pods of " + origin.clusterName() + " back to Fargate";
            case RETIRE_NODEGROUP -> "retire " + drained() + " of " + origin.clusterName();
            case REPLACE_NODEGROUP -> "replace " + drained() + " of " + origin.clusterName();
        };
    }

    private String drained() {
        return actions(MigrationAction.DrainNodes.class)
                .map(drain -> drain.pool().toString())
                .findFirst()
                .orElse("a node group");
    }

    /** Returns the step, automatic or manual, that deletes this node group or Fargate profile. */
    public Optional<Step> deletionOf(ObjectRef resource) {
        return steps.stream()
                .filter(step -> step.deletes().equals(Optional.of(resource)))
                .findFirst();
    }

    public boolean creates(ObjectRef resource) {
        return actions(MigrationAction.CreateNodegroup.class)
                .anyMatch(creation -> NodeSet.nodegroup(creation.name()).ref().equals(resource));
    }

    public Plan withFindings(List<Finding> replacement) {
        return new Plan(
                operation,
                target,
                to,
                strategy,
                steps,
                brackets,
                consents,
                costs,
                replacement,
                unread,
                settings,
                origin,
                baseline);
    }
}
