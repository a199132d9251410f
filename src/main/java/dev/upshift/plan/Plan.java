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
 * One operation on one cluster, complete in itself: it can be applied on a machine that has nothing else.
 *
 * @param steps in an order in which each comes after those that it needs, stage by stage
 * @param costs of each strategy, for comparison
 * @param findings warnings, and what AWS or Karpenter will do on their own; a plan is never made over a blocker
 * @param unread sources that planning had to do without; consent to the plan covers them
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

    /** The rules of the findings whose fix is said again when a run ends. */
    public static final String VALUES_KEPT = "tf-values-kept";

    public static final String VALUES_TO_SET = "tf-unconfigured";

    public enum Operation {
        UPGRADE,
        ADDONS,
        ROLLBACK,
        LEAVE_FARGATE,
        RETURN_TO_FARGATE,
        RETIRE_NODEGROUP,
        REPLACE_NODEGROUP,
        CONTROLLER
    }

    /** One that leaves the cluster as it is. */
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
                new Baseline(List.of(), List.of(), List.of()));
    }

    public Direction direction() {
        return operation == Operation.ROLLBACK ? Direction.DOWN : Direction.UP;
    }

    /** Whether it takes every node away while it works. */
    public boolean goesOffline() {
        return strategy == Strategy.OFFLINE;
    }

    /** Those of one kind, in order. */
    public <A extends Action> Stream<A> actions(Class<A> kind) {
        return steps.stream().map(Step::action).filter(kind::isInstance).map(kind::cast);
    }

    /** The bracket that this step opens. */
    public Optional<TemporaryChange> openedBy(Step step) {
        return brackets.stream()
                .filter(bracket -> bracket.open().equals(step.id()))
                .findFirst();
    }

    /** In order. */
    public List<String> stages() {
        return steps.stream().map(Step::stage).distinct().toList();
    }

    public List<Step> stepsOf(String stage) {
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

    /** The step that deletes this node group or Fargate profile, or has its owner do so. */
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
