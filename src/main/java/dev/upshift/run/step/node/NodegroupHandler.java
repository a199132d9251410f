package dev.upshift.run.step.node;

import dev.upshift.model.ObjectRef;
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
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import dev.upshift.port.PortException;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.VersionHandler;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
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
public final class NodegroupHandler extends ActionHandler<Action.RollNodegroup> implements VersionHandler {
    /** Counting lists every node of the cluster, and is used only to display progress. */
    private static final int POLLS_PER_COUNT = 3;

    private final TrackedUpdate update =
            new TrackedUpdate(context, UpdateSubject.nodegroup(action.name()), this::isOurs);
    private final Switchovers switchovers = new Switchovers(context, action.name());
    private List<LaunchTemplateVersion> templateVersions = List.of();
    private int mostOldNodes;
    private int pollsWhileRunning;
    private RunEvent.@Nullable Replaced lastCount;

    public NodegroupHandler(StepContext context, Action.RollNodegroup action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (!update.isFollowed()) {
            readTemplateVersions();
        }
        StepState state = update.observe(this::shortfall, this::request);
        if (!(state instanceof StepState.Running running)) {
            return state;
        }
        if (pollsWhileRunning++ % POLLS_PER_COUNT == 0) {
            lastCount = PortException.unless(PortException.Kind.UNAVAILABLE, this::replacedSoFar)
                    .orElse(null);
            Optional<Pod> replica = switchovers.replicaToEvict();
            if (replica.isPresent()) {
                return new StepState.Due(() -> switchovers.evict(replica.get()));
            }
        }
        return new StepState.Running(running.detail(), running.update(), lastCount);
    }

    @Override
    public boolean backUp() {
        // The pods that leave the new nodes need the old ones.
        return new CordonsLeft(context).lift()
                || context.backUp(() -> Backup.ofCompute(context, context.nodegroup(action.name()), null));
    }

    private void request(TrackedUpdate.Sender sender) {
        if (backUp()) {
            return;
        }
        Nodegroup.Template template = template().orElse(null);
        if (template == null && action.image() instanceof NodeImage.CustomAmi image) {
            UpdateTemplates.create(image, context);
            return;
        }
        // With a custom AMI, EKS refuses a version or a release.
        NodegroupVersionRequest request = action.image() instanceof NodeImage.EksRelease image
                ? new NodegroupVersionRequest(action.name(), action.to(), image.release(), template, action.force())
                : NodegroupVersionRequest.toCustomAmi(action.name(), template, action.force());
        mostOldNodes = oldNodes().size();
        sender.send(
                "Asking EKS to update node group " + action.name() + " to " + target() + ".",
                (writers, token) -> writers.eks().updateNodegroupVersion(request, token));
    }

    private String target() {
        String image = action.image().wanted().toString();
        return onlyPatches() && !image.isEmpty() ? image : action.to().toString();
    }

    private boolean isOurs(Update found) {
        if (found.type() != Update.Type.VERSION_UPDATE) {
            return false;
        }
        if (action.image() instanceof NodeImage.EksRelease) {
            return action.to().equals(found.params().version())
                    && !lacksImage(found.params().releaseVersion())
                    && !lacksTemplate(found);
        }
        return template()
                .filter(template ->
                        Objects.equals(template.version(), found.params().launchTemplateVersion()))
                .isPresent();
    }

    /** In an update that keeps the node group's Kubernetes version, only the AMI release shows whether it is done. */
    private boolean lacksImage(@Nullable String release) {
        boolean keepsVersion = context.direction() == Direction.UP
                && context.plan().origin().nodegroups().stream()
                        .anyMatch(group -> group.name().equals(action.name())
                                && group.version().equals(action.to()));
        return keepsVersion
                && release != null
                && action.image() instanceof NodeImage.EksRelease image
                && image.release() != null
                && new ReleaseVersion(release).isBefore(new ReleaseVersion(image.release()));
    }

    private boolean lacksTemplate(Update found) {
        Nodegroup.Template named = action.image().template();
        return onlyPatches()
                && named != null
                && !Objects.equals(named.version(), found.params().launchTemplateVersion());
    }

    /** Whether every kubelet of the node group already had the update's version when the plan was made. */
    private boolean onlyPatches() {
        return context.direction() == Direction.UP
                && context.plan().origin().kubelets().stream()
                        .anyMatch(before -> before.nodes().equals(NodeSet.nodegroup(action.name()))
                                && before.oldest().equals(action.to()));
    }

    private List<Update> history() {
        return context.live().history().of(UpdateSubject.nodegroup(action.name()));
    }

    private Optional<String> shortfall() {
        return context.eks().nodegroup(action.name()).map(this::shortfallOf).orElseGet(this::shortfallWithoutGroup);
    }

    /**
     * A preview observes this step before the plan has created its node group, and a resumed run after the plan has
     * deleted it.
     */
    private Optional<String> shortfallWithoutGroup() {
        Plan plan = context.plan();
        ObjectRef group = NodeSet.nodegroup(action.name()).ref();
        if (plan.deletionOf(group).isPresent()) {
            return Optional.empty();
        }
        if (plan.creates(group)) {
            return Optional.of("Node group " + action.name() + " does not exist yet.");
        }
        throw StalePlan.missing("Node group " + action.name());
    }

    private Optional<String> shortfallOf(Nodegroup group) {
        boolean groupMoved = action.image() instanceof NodeImage.EksRelease
                ? !context.direction().fallsShort(group.version(), action.to()) && !lacksImage(group.releaseVersion())
                : updatesFromHere()
                        .flatMap(planned -> UpdateTemplates.of(planned.image(), templateVersions).stream())
                        .anyMatch(template -> template.equals(group.launchTemplate()));
        if (!groupMoved) {
            return Optional.of("Node group " + action.name() + " does not report its new version.");
        }
        List<String> old = nodesThat(this::hasOldKubelet);
        if (!old.isEmpty()) {
            return Optional.of("Kubelets are not yet at " + action.to() + " on " + Words.some(old) + ".");
        }
        return onlyPatches() ? action.image().wanted().shortfallIn(group, history()) : Optional.empty();
    }

    /** A node group update continues while the API server is unavailable. Only the progress count is missing then. */
    private Optional<RunEvent.Replaced> replacedSoFar() {
        int old = oldNodes().size();
        if (mostOldNodes == 0 && old > 0) {
            mostOldNodes = Math.min(context.live().nodesOfGroup(action.name()).size(), sizeBeforeUpdate());
        }
        mostOldNodes = Math.max(mostOldNodes, old);
        return mostOldNodes == 0
                ? Optional.empty()
                : Optional.of(new RunEvent.Replaced(mostOldNodes - old, mostOldNodes));
    }

    /** For a run that resumes an update halfway, when the node group's size includes the surge nodes. */
    private int sizeBeforeUpdate() {
        return context.backup()
                .map(Backup::nodegroup)
                .map(before -> before.scaling().desired())
                .orElse(0);
    }

    /** A node does not name its AMI release. It has the new one if it joined after the first attempt of this update began. */
    private List<String> oldNodes() {
        if (!onlyPatches()) {
            return nodesThat(this::hasOldKubelet);
        }
        Instant began = history().stream()
                .filter(this::isOurs)
                .map(Update::createdAt)
                .findFirst()
                .orElse(Instant.MAX);
        return nodesThat(node -> !node.createdAt().isAfter(began));
    }

    private boolean hasOldKubelet(Node node) {
        return context.direction().fallsShort(node.kubelet(), action.to());
    }

    private List<String> nodesThat(Predicate<Node> test) {
        return context.live().nodesOfGroup(action.name()).stream()
                .filter(test)
                .map(Node::name)
                .toList();
    }

    private Stream<Action.RollNodegroup> updatesFromHere() {
        return UpdateTemplates.updatesOf(action.name(), context.plan())
                .filter(planned -> planned.to().isAtLeast(action.to()));
    }

    private void readTemplateVersions() {
        templateVersions = updatesFromHere()
                .flatMap(planned -> planned.image() instanceof NodeImage.CustomAmi image
                        ? Stream.of(image.source().id())
                        : Stream.empty())
                .findFirst()
                .map(context.ports().ec2()::launchTemplateVersions)
                .orElse(List.of());
    }

    private Optional<Nodegroup.Template> template() {
        return UpdateTemplates.of(action.image(), templateVersions);
    }
}
