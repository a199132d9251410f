package dev.upshift.run.step.node;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.port.PortException;
import dev.upshift.run.journal.Event;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.VersionHandler;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Updates a managed node group to a Kubernetes version or an AMI, and follows the rolling update that EKS performs.
 *
 * <p>The node group's description is backed up before the update is requested. An update that is already running, even
 * one from an earlier run, is followed and not requested again. The step is done only when the node group reports its
 * target and none of its nodes still has an old kubelet. PodDisruptionBudgets are overridden only if the plan forces
 * the update. If the update fails, the run stops, and the next run retries it.
 */
public final class NodegroupHandler implements VersionHandler {
    /** Counting lists every node of the cluster, and is used only to display progress. */
    private static final int POLLS_PER_COUNT = 3;

    private final StepContext context;
    private final Step step;
    private final Action.RollNodegroup action;
    private final TrackedUpdate update;
    private final Switchovers switchovers;
    private List<LaunchTemplateVersion> templateVersions = List.of();
    private Optional<Pod> replicaToEvict = Optional.empty();
    private int mostOldNodes;
    private int pollsWhileRunning;
    private Event.@Nullable Replaced lastCount;

    public NodegroupHandler(StepContext context, Step step, Action.RollNodegroup action) {
        this.context = context;
        this.step = step;
        this.action = action;
        update = new TrackedUpdate(context, step, UpdateSubject.nodegroup(action.name()), this::isOurs);
        switchovers = new Switchovers(context, step, action.name());
    }

    @Override
    public StepState observe() {
        replicaToEvict = Optional.empty();
        if (!update.isFollowed()) {
            readTemplateVersions();
        }
        StepState state = update.observe(this::shortfall);
        if (state instanceof StepState.Running running) {
            if (pollsWhileRunning++ % POLLS_PER_COUNT == 0) {
                lastCount = replacedSoFar();
                replicaToEvict = switchovers.replicaToEvict();
            }
            if (replicaToEvict.isPresent()) {
                return StepState.DUE;
            }
            return new StepState.Running(running.detail(), running.update(), lastCount);
        }
        return state;
    }

    @Override
    public boolean backUp() {
        // The pods that leave the new nodes need the old ones.
        return new CordonsLeft(context, step).lift()
                || context.backups()
                        .take(
                                step,
                                () -> new Backup(
                                        context.saved().id(),
                                        step.id(),
                                        context.ports().clock().now(),
                                        null,
                                        group(),
                                        List.of(),
                                        null,
                                        null));
    }

    @Override
    public void advance() {
        if (replicaToEvict.isPresent()) {
            switchovers.evict(replicaToEvict.get());
            return;
        }
        if (backUp()) {
            return;
        }
        Nodegroup.Template template = template().orElse(null);
        if (template == null && action.image() instanceof NodeImage.CustomAmi image) {
            makeTemplateVersion(image);
            return;
        }
        // With a custom AMI, EKS refuses a version or a release.
        NodegroupVersionRequest request = action.image() instanceof NodeImage.EksRelease image
                ? new NodegroupVersionRequest(action.name(), action.to(), image.release(), template, action.force())
                : new NodegroupVersionRequest(action.name(), null, null, template, action.force());
        mostOldNodes = oldNodes().size();
        update.send(
                "Asking EKS to update node group " + action.name() + " to " + action.to() + ".",
                token -> context.eks().updateNodegroupVersion(request, token));
    }

    private void makeTemplateVersion(NodeImage.CustomAmi image) {
        context.ledger()
                .change(
                        step,
                        "Creating a version of launch template "
                                + image.source().id() + " with " + image.ami() + ".",
                        () -> context.ports()
                                .ec2()
                                .createLaunchTemplateVersion(
                                        image.source(),
                                        image.ami(),
                                        UpdateTemplates.descriptionOf(image),
                                        context.token(step, "launch-template")));
    }

    private boolean isOurs(Update found) {
        if (found.type() != Update.Type.VERSION_UPDATE) {
            return false;
        }
        if (action.image() instanceof NodeImage.EksRelease) {
            return action.to().equals(found.params().version())
                    && !lacksImage(found.params().releaseVersion());
        }
        return template()
                .filter(template ->
                        Objects.equals(template.version(), found.params().launchTemplateVersion()))
                .isPresent();
    }

    /** In an update that keeps the node group's Kubernetes version, only the AMI release shows whether it is done. */
    private boolean lacksImage(@Nullable String release) {
        boolean keepsVersion = context.direction() == Direction.UP
                && context.saved().plan().origin().nodegroups().stream()
                        .anyMatch(group -> group.name().equals(action.name())
                                && group.version().equals(action.to()));
        return keepsVersion
                && release != null
                && action.image() instanceof NodeImage.EksRelease image
                && image.release() != null
                && new ReleaseVersion(release).isBefore(new ReleaseVersion(image.release()));
    }

    private Optional<String> shortfall() {
        return context.eks().nodegroup(action.name()).map(this::shortfallOf).orElseGet(this::shortfallWithoutGroup);
    }

    /**
     * A preview observes this step before the plan has created its node group, and a resumed run after the plan has
     * deleted it.
     */
    private Optional<String> shortfallWithoutGroup() {
        Plan plan = context.saved().plan();
        ObjectRef group = NodeSet.nodegroup(action.name()).ref();
        if (plan.deletionOf(group).isPresent()) {
            return Optional.empty();
        }
        if (plan.creates(group)) {
            return Optional.of("Node group " + action.name() + " does not exist yet.");
        }
        throw gone();
    }

    private Optional<String> shortfallOf(Nodegroup group) {
        boolean groupMoved = action.image() instanceof NodeImage.EksRelease
                ? !context.direction().fallsShort(group.version(), action.to()) && !lacksImage(group.releaseVersion())
                : rollsFromHere()
                        .flatMap(roll -> UpdateTemplates.of(roll.image(), templateVersions).stream())
                        .anyMatch(template -> template.equals(group.launchTemplate()));
        if (!groupMoved) {
            return Optional.of("Node group " + action.name() + " does not report its new version.");
        }
        List<String> old = oldNodes();
        return old.isEmpty()
                ? Optional.empty()
                : Optional.of("Kubelets are not yet at " + action.to() + " on " + Words.some(old) + ".");
    }

    /** A node group update continues while the API server is unavailable. Only the progress count is missing then. */
    private Event.@Nullable Replaced replacedSoFar() {
        try {
            int old = oldNodes().size();
            if (mostOldNodes == 0 && old > 0) {
                mostOldNodes = Math.min(nodes().toList().size(), sizeBeforeRoll());
            }
            mostOldNodes = Math.max(mostOldNodes, old);
            return mostOldNodes == 0 ? null : new Event.Replaced(mostOldNodes - old, mostOldNodes);
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.UNAVAILABLE) {
                throw e;
            }
            return null;
        }
    }

    /** For a run that resumes an update halfway, when the node group's size includes the surge nodes. */
    private int sizeBeforeRoll() {
        return context.backups()
                .of(step)
                .map(Backup::nodegroup)
                .map(before -> before.scaling().desired())
                .orElse(0);
    }

    private Stream<Node> nodes() {
        return context.live().nodes().stream().filter(node -> node.isIn(action.name()));
    }

    private List<String> oldNodes() {
        return nodes().filter(node -> context.direction().fallsShort(node.kubelet(), action.to()))
                .map(Node::name)
                .toList();
    }

    private Stream<Action.RollNodegroup> rollsFromHere() {
        return UpdateTemplates.rollsOf(action.name(), context.saved().plan())
                .filter(roll -> roll.to().isAtLeast(action.to()));
    }

    private void readTemplateVersions() {
        templateVersions = rollsFromHere()
                .flatMap(roll -> roll.image() instanceof NodeImage.CustomAmi image
                        ? Stream.of(image.source().id())
                        : Stream.empty())
                .findFirst()
                .map(context.ports().ec2()::launchTemplateVersions)
                .orElse(List.of());
    }

    private Optional<Nodegroup.Template> template() {
        return UpdateTemplates.of(action.image(), templateVersions);
    }

    private Nodegroup group() {
        return context.eks().nodegroup(action.name()).orElseThrow(this::gone);
    }

    private UpshiftException gone() {
        return StalePlan.because(List.of("Node group " + action.name() + " no longer exists."));
    }
}
