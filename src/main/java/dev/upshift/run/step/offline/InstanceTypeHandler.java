package dev.upshift.run.step.offline;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.node.UpdateTemplates;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Points a node group at another version of its launch template. That would replace existing nodes, so it waits until
 * the node group has none.
 */
public final class InstanceTypeHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final Action.SetInstanceType action;
    private final TrackedUpdate update;
    private final WaitTimer toEmpty;

    public InstanceTypeHandler(StepContext context, Step step, Action.SetInstanceType action) {
        this.context = context;
        this.step = step;
        this.action = action;
        toEmpty = context.timer(Timeout.GATE);
        update = new TrackedUpdate(
                context,
                step,
                UpdateSubject.nodegroup(action.nodegroup()),
                found -> found.type() == Update.Type.VERSION_UPDATE
                        && template()
                                .filter(wanted -> Objects.equals(
                                        wanted.version(), found.params().launchTemplateVersion()))
                                .isPresent());
    }

    @Override
    public StepState observe() {
        StepState state = update.observe(
                () -> Optional.of("Node group " + action.nodegroup() + " does not report its launch template version.")
                        .filter(unused -> !template().equals(Optional.ofNullable(group().launchTemplate()))));
        if (state instanceof StepState.Done
                && context.live().history().of(UpdateSubject.nodegroup(action.nodegroup())).stream()
                        .anyMatch(Update::isRunning)) {
            return new StepState.Waiting("An update of node group " + action.nodegroup()
                    + " is running, and may still change its instance type.");
        }
        if (state instanceof StepState.ToDo
                && !context.live().instancesOf(action.nodegroup()).isEmpty()) {
            String why = "Node group " + action.nodegroup()
                    + " still has instances. Upshift changes its instance type only while it has none.";
            return toEmpty.hasRunOut()
                    ? new StepState.Failed(why, "Scale the node group to zero, then apply the plan again.")
                    : new StepState.Waiting(why);
        }
        return state;
    }

    @Override
    public void advance() {
        Nodegroup.Template template = template().orElse(null);
        if (template == null) {
            String type = requireNonNull(action.instanceType());
            context.change(
                    step,
                    "Creating a version of launch template " + action.source().id() + " with " + type + ".",
                    () -> context.ports()
                            .ec2()
                            .createLaunchTemplateVersionOfType(
                                    action.source(),
                                    type,
                                    UpdateTemplates.descriptionOf(action),
                                    context.token(step, "launch-template")));
            return;
        }
        Nodegroup group = group();
        NodegroupVersionRequest request =
                new NodegroupVersionRequest(group.name(), group.version(), group.releaseVersion(), template, false);
        update.send(
                "Updating node group " + group.name() + " to version " + template.version()
                        + " of its launch template.",
                token -> context.eks().updateNodegroupVersion(request, token));
    }

    private Optional<Nodegroup.Template> template() {
        return UpdateTemplates.of(
                action,
                action.instanceType() == null
                        ? List.of()
                        : context.ports()
                                .ec2()
                                .launchTemplateVersions(action.source().id()));
    }

    private Nodegroup group() {
        return context.eks()
                .nodegroup(action.nodegroup())
                .orElseThrow(
                        () -> StalePlan.because(List.of("Node group " + action.nodegroup() + " no longer exists.")));
    }
}
