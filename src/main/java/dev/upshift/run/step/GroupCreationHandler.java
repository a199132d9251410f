package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ScalingGroupSettings;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.TrafficSource;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;
import dev.upshift.port.RequestToken;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Makes a group's successor, and waits until its nodes are Ready. */
final class GroupCreationHandler extends Decider {
    private final Move.CreateNodegroup action;
    private final Patience toJoin;
    private boolean sent;

    GroupCreationHandler(Workbench bench, Step step, Move.CreateNodegroup action) {
        super(bench, step);
        this.action = action;
        toJoin = bench.patience(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        String name = action.name();
        Nodegroup group = bench.eks().nodegroup(name).orElse(null);
        if (group == null && !sent) {
            return toDo(this::create);
        }
        if (group != null && bench.hasPassed(step)) {
            return StepState.DONE;
        }
        String retry =
                " No pod has been moved. Mend the cause, delete node group " + name + ", and apply the plan again.";
        if (group != null && group.status() == Status.CREATE_FAILED) {
            return new StepState.Failed(
                    "EKS could not create node group " + name + Phrases.reporting(group.healthIssues()), retry.strip());
        }
        long ready = bench.world().nodes().stream()
                .filter(node -> node.isIn(name) && node.ready())
                .count();
        if (group != null
                && group.status() != Status.CREATING
                && ready >= group.scaling().desired()) {
            return attachNext().orElseGet(() -> due(() -> bench.pass(step)));
        }
        String state = "Node group %s has %d nodes Ready.".formatted(name, ready);
        return toJoin.hasRunOut()
                ? new StepState.Failed(
                        state + " It was given " + toJoin + ".",
                        "No pod has been moved. Once its nodes are Ready, apply the plan again.")
                : new StepState.Running(state);
    }

    /** Only once the nodes are Ready, so that no request reaches an instance that cannot serve it. */
    private Optional<StepState> attachNext() {
        if (action.trafficSources().isEmpty()) {
            return Optional.empty();
        }
        ScalingGroupSettings settings = bench.compute()
                .scalingGroupSettings(action.name())
                .orElseThrow(() ->
                        StalePlan.because(List.of("Node group " + action.name() + " has no Auto Scaling group.")));
        // What was detached from the old group since planning is not wanted any more.
        List<TrafficSource> wanted = bench.compute()
                .scalingGroupSettings(action.like())
                .map(ScalingGroupSettings::trafficSources)
                .orElse(List.of());
        return action.trafficSources().stream()
                .filter(source ->
                        wanted.contains(source) && !settings.trafficSources().contains(source))
                .findFirst()
                .map(source -> toDo(
                        "Attaching node group " + action.name() + " to " + source + ".",
                        () -> bench.compute().attach(settings.name(), source)));
    }

    private void create() {
        Supplier<UpshiftException> gone = () -> StalePlan.because(List.of("Node group " + action.like() + " is gone."));
        Nodegroup old = bench.eks().nodegroup(action.like()).orElseThrow(gone);
        Nodegroup successor = action.after(
                old, Math.min(GroupSize.of(old, bench), old.scaling().max()));
        GroupDetail detail =
                bench.compute().groupDetail(action.like()).orElseThrow(gone).forCopy();
        // A name can be had only once, so a repeat is harmless. The old token would be answered with a group that was
        // deleted since.
        RequestToken token = bench.token(step, bench.ports().clock().now().toString());
        bench.change(
                step,
                "Asking EKS to create node group " + action.name() + ".",
                () -> bench.compute().createNodegroup(successor, detail, token));
        sent = true;
    }
}
