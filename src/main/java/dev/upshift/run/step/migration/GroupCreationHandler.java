package dev.upshift.run.step.migration;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.port.RequestToken;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.NodegroupSize;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Creates a replacement node group, and waits until its nodes are Ready. */
public final class GroupCreationHandler extends AbstractHandler {
    private final MigrationAction.CreateNodegroup action;
    private final WaitTimer toJoin;
    private boolean sent;

    public GroupCreationHandler(StepContext context, Step step, MigrationAction.CreateNodegroup action) {
        super(context, step);
        this.action = action;
        toJoin = context.timer(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        String name = action.name();
        Nodegroup group = context.eks().nodegroup(name).orElse(null);
        if (group == null && !sent) {
            return toDo(this::create);
        }
        if (group != null && context.hasPassed(step)) {
            return StepState.DONE;
        }
        String retry =
                " No pod has been moved. Fix the cause, delete node group " + name + ", and apply the plan again.";
        if (group != null && group.status() == Status.CREATE_FAILED) {
            return new StepState.Failed(
                    "EKS could not create node group " + name + Issue.reporting(group.healthIssues()), retry.strip());
        }
        long ready = context.live().nodes().stream()
                .filter(node -> node.isIn(name) && node.ready())
                .count();
        if (group != null
                && group.status() != Status.CREATING
                && ready >= group.scaling().desired()) {
            return attachNext().orElseGet(() -> due(() -> context.pass(step)));
        }
        String state = "Node group %s has %d nodes Ready.".formatted(name, ready);
        return toJoin.hasRunOut()
                ? new StepState.Failed(
                        state + " Upshift waited " + toJoin + ".",
                        "No pod has been moved. Once its nodes are Ready, apply the plan again.")
                : new StepState.Running(state);
    }

    /** Only once the nodes are Ready, so that no request reaches an instance that cannot serve it. */
    private Optional<StepState> attachNext() {
        if (action.trafficSources().isEmpty()) {
            return Optional.empty();
        }
        ScalingGroupSettings settings = context.compute()
                .scalingGroupSettings(action.name())
                .orElseThrow(() ->
                        StalePlan.because(List.of("Node group " + action.name() + " has no Auto Scaling group.")));
        // A traffic source that was detached from the old node group since planning is no longer wanted.
        List<TrafficSource> wanted = context.compute()
                .scalingGroupSettings(action.like())
                .map(ScalingGroupSettings::trafficSources)
                .orElse(List.of());
        return action.trafficSources().stream()
                .filter(source ->
                        wanted.contains(source) && !settings.trafficSources().contains(source))
                .findFirst()
                .map(source -> toDo(
                        "Attaching node group " + action.name() + " to " + source + ".",
                        () -> context.compute().attach(settings.name(), source)));
    }

    private void create() {
        Supplier<UpshiftException> gone =
                () -> StalePlan.because(List.of("Node group " + action.like() + " no longer exists."));
        Nodegroup old = context.eks().nodegroup(action.like()).orElseThrow(gone);
        Nodegroup successor = action.after(
                old, Math.min(NodegroupSize.of(old, context), old.scaling().max()));
        GroupDetail detail =
                context.compute().groupDetail(action.like()).orElseThrow(gone).forCopy();
        // Node group names are unique, so a repeated request is harmless. With the old token, EKS would return a node
        // group that has since been deleted.
        RequestToken token = context.token(step, context.ports().clock().now().toString());
        context.change(
                step,
                "Asking EKS to create node group " + action.name() + ".",
                () -> context.compute().createNodegroup(successor, detail, token));
        sent = true;
    }
}
