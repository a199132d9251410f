package dev.upshift.run.step.canary;

import dev.upshift.check.Evidence;
import dev.upshift.check.doctor.Doctor;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Words;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Timeout;
import dev.upshift.observe.SymptomReader;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.migration.GroupCreationHandler;
import dev.upshift.run.step.node.CordonHandler;
import dev.upshift.run.step.node.UpdateTemplates;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Creates a canary's temporary node group. Its sizes are all the same, so that no autoscaler adds or removes a node. */
public final class CanaryCreationHandler extends ActionHandler<CanaryAction.SetTemporaryNodegroup> {
    private final WaitTimer toGo = context.timer(Timeout.SETTLE);
    private @Nullable GroupCreationHandler creation;

    public CanaryCreationHandler(StepContext context, CanaryAction.SetTemporaryNodegroup action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        Optional<GroupDetail> existing = context.eks().groupDetail(action.name());
        if (existing.filter(detail -> !detail.hasTemporaryTag()).isPresent()) {
            throw StalePlan.because(List.of("Node group " + action.name()
                    + " was added after the plan was made, and the canary needs that name."));
        }
        Optional<StepState> leftover = context.eks().nodegroup(action.name()).flatMap(this::ofEarlierRun);
        if (leftover.isPresent()) {
            return leftover.get();
        }
        if (existing.isEmpty() && chosen().isEmpty()) {
            return StepState.DONE;
        }
        if (action.image() instanceof NodeImage.CustomAmi image
                && templateWith(image).isEmpty()) {
            return new StepState.ToDo(() -> UpdateTemplates.create(image, context));
        }

        if (creation == null) {
            creation = new GroupCreationHandler(
                    context,
                    action.copyOf(context.nodegroup(action.like())),
                    this::copyOf,
                    GroupDetail::forTemporaryCopy);
        }
        StepState state = creation.observe();
        return state instanceof StepState.Failed failed ? diagnosed(failed.problem()) : state;
    }

    /** The undo deletes the node group, and with it what Auto Scaling says about its launches. */
    private StepState diagnosed(Problem problem) {
        Evidence evidence = context.live().evidence();
        List<Finding> causes =
                Doctor.ofLaunches(new SymptomReader(context.ports()).read(evidence.snapshot()), evidence).stream()
                        .filter(finding ->
                                NodeSet.nodegroup(action.name()).ref().equals(finding.object()))
                        .toList();
        // The findings' own fixes are left out, because they name flags that apply only to an update.
        return new StepState.Failed(
                causes.isEmpty() ? problem.message() : problem.message() + " " + Words.sentence(Words.first(causes)),
                "Fix the cause, then apply the plan again.");
    }

    /** A run that was abandoned may have begun to remove its canary, and a canary that nobody removed may have another version. */
    private Optional<StepState> ofEarlierRun(Nodegroup group) {
        if (group.status() == Status.DELETING) {
            return Optional.of(
                    toGo.hasRunOut()
                            ? new StepState.Failed(
                                    "EKS has not finished deleting node group " + action.name() + " after " + toGo
                                            + ".",
                                    "Once it is deleted, apply the plan again.")
                            : new StepState.Running("EKS is still deleting the previous canary."));
        }
        boolean hasOtherRelease = action.image() instanceof NodeImage.EksRelease eks
                && eks.release() != null
                && !eks.release().equals(group.releaseVersion());
        if (group.status() == Status.DELETE_FAILED || !group.version().equals(action.version()) || hasOtherRelease) {
            return Optional.of(new StepState.Failed(
                    "Node group " + action.name()
                            + " was left by an earlier canary, and cannot test this plan's nodes.",
                    "Apply the plan again."));
        }
        Handler uncordon = new CordonHandler(
                context, new MigrationAction.SetCordon(new DrainTarget.Temporary(action.name()), false));
        return Optional.of(uncordon.observe()).filter(StepState.ToDo.class::isInstance);
    }

    private Nodegroup copyOf(Nodegroup original) {
        MigrationAction.CreateNodegroup request = action.copyOf(original);
        int size = chosen().size();
        return new Nodegroup(
                action.name(),
                Status.ACTIVE,
                action.version(),
                request.release(),
                original.amiType(),
                original.instanceTypes(),
                original.market(),
                subnetsFor(original),
                new Nodegroup.Scaling(size, size, size),
                UpdateConfig.EKS_DEFAULT,
                action.image() instanceof NodeImage.CustomAmi image
                        ? templateWith(image).orElseThrow()
                        : request.launchTemplate(),
                original.labels(),
                original.taints(),
                List.of());
    }

    /** Auto Scaling spreads instances evenly over zones, so each zone with a moving pod's volume gets a node. */
    private List<String> subnetsFor(Nodegroup original) {
        Set<String> zones = chosen().stream().map(CanaryPlacement::zoneOf).collect(Collectors.toSet());
        List<String> inZones = original.subnetIds().stream()
                .filter(subnet -> zones.contains(action.zones().get(subnet)))
                .toList();
        return inZones.isEmpty() ? original.subnetIds() : inZones;
    }

    private Optional<Nodegroup.Template> templateWith(NodeImage.CustomAmi image) {
        return UpdateTemplates.of(
                image,
                context.ports().ec2().launchTemplateVersions(image.source().id()));
    }

    private List<Node> chosen() {
        return context.live().nodesOf(new DrainTarget.ChosenForCanary(action.like()));
    }
}
