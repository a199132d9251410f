package dev.upshift.run.step.migration;

import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.port.RequestToken;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.NodegroupSize;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Creates a copy of a node group, and waits until its nodes are Ready. */
public final class GroupCreationHandler extends ActionHandler<MigrationAction.CreateNodegroup> {
    private final WaitTimer toJoin = context.timer(Timeout.SETTLE);
    private final UnaryOperator<Nodegroup> copyGroup;
    private final UnaryOperator<GroupDetail> copyDetail;
    private boolean sent;

    public GroupCreationHandler(StepContext context, MigrationAction.CreateNodegroup action) {
        this(
                context,
                action,
                old -> action.after(
                        old,
                        Math.min(NodegroupSize.of(old, context), old.scaling().max())),
                GroupDetail::forCopy);
    }

    /** The two functions derive the request from the node group that is copied. */
    public GroupCreationHandler(
            StepContext context,
            MigrationAction.CreateNodegroup action,
            UnaryOperator<Nodegroup> copyGroup,
            UnaryOperator<GroupDetail> copyDetail) {
        super(context, action);
        this.copyGroup = copyGroup;
        this.copyDetail = copyDetail;
    }

    @Override
    public StepState observe() {
        String name = action.name();
        Nodegroup group = context.eks().nodegroup(name).orElse(null);
        if (group == null && !sent) {
            return new StepState.ToDo(this::create);
        }
        if (group != null && context.hasPassed()) {
            return StepState.DONE;
        }
        String retry =
                " No pod has been moved. Fix the cause, delete node group " + name + ", and apply the plan again.";
        if (group != null && group.status() == Status.CREATE_FAILED) {
            return new StepState.Failed(
                    "EKS could not create node group " + name + Issue.reporting(group.healthIssues()), retry.strip());
        }
        long ready =
                context.live().nodesOfGroup(name).stream().filter(Node::ready).count();
        if (group != null
                && group.status() != Status.CREATING
                && ready >= group.scaling().desired()) {
            return attachNext().orElseGet(context::passing);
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
        ScalingGroupSettings settings = context.ports()
                .autoScaling()
                .scalingGroupSettings(action.name())
                .orElseThrow(() ->
                        StalePlan.because(List.of("Node group " + action.name() + " has no Auto Scaling group.")));
        // A traffic source that was detached from the old node group since planning is no longer wanted.
        List<TrafficSource> wanted = context.ports()
                .autoScaling()
                .scalingGroupSettings(action.like())
                .map(ScalingGroupSettings::trafficSources)
                .orElse(List.of());
        return action.trafficSources().stream()
                .filter(source ->
                        wanted.contains(source) && !settings.trafficSources().contains(source))
                .findFirst()
                .map(source -> context.toDo(
                        "Attaching node group " + action.name() + " to " + source + ".",
                        writers -> writers.autoScaling().attach(settings.name(), source)));
    }

    private void create() {
        Nodegroup replacement = copyGroup.apply(context.nodegroup(action.like()));
        GroupDetail detail = context.eks()
                .groupDetail(action.like())
                .map(copyDetail)
                .orElseThrow(() -> StalePlan.missing("Node group " + action.like()));
        // Node group names are unique, so a repeated request is harmless. With the old token, EKS would return a node
        // group that has since been deleted.
        RequestToken token = context.token(context.now().toString());
        context.change(
                "Asking EKS to create node group " + action.name() + ".",
                writers -> writers.eks().createNodegroup(replacement, detail, token));
        sent = true;
    }
}
