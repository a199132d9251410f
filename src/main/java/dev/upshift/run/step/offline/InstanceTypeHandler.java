package dev.upshift.run.step.offline;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.run.step.api.ActionHandler;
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
public final class InstanceTypeHandler extends ActionHandler<Action.SetInstanceType> {
    private final TrackedUpdate update;
    private final WaitTimer toEmpty = context.timer(Timeout.GATE);

    public InstanceTypeHandler(StepContext context, Action.SetInstanceType action) {
        super(context, action);
        update = new TrackedUpdate(
                context,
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
                () -> template()
                                .equals(Optional.ofNullable(
                                        context.nodegroup(action.nodegroup()).launchTemplate()))
                        ? Optional.empty()
                        : Optional.of(
                                "Node group " + action.nodegroup() + " does not report its launch template version."),
                this::request);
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

    private void request(TrackedUpdate.Sender sender) {
        Nodegroup.Template template = template().orElse(null);
        if (template == null) {
            String type = requireNonNull(action.instanceType());
            String description = UpdateTemplates.descriptionOf(action);
            context.change(
                    "Creating a version of launch template " + action.source().id() + " with " + type + ".",
                    writers -> writers.ec2()
                            .createLaunchTemplateVersionOfType(
                                    action.source(), type, description, context.token("launch-template")));
            return;
        }
        Nodegroup group = context.nodegroup(action.nodegroup());
        NodegroupVersionRequest request =
                new NodegroupVersionRequest(group.name(), group.version(), group.releaseVersion(), template, false);
        sender.send(
                "Updating node group " + group.name() + " to version " + template.version()
                        + " of its launch template.",
                (writers, token) -> writers.eks().updateNodegroupVersion(request, token));
    }

    private Optional<Nodegroup.Template> template() {
        String id = action.source().id();
        return UpdateTemplates.of(
                action,
                action.instanceType() == null
                        ? List.of()
                        : context.ports().ec2().launchTemplateVersions(id));
    }
}
