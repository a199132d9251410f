package dev.upshift.policy.karpenter;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.RollbackWindow;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what, in a NodePool or its EC2NodeClass, keeps Karpenter from replacing the NodePool's drifted nodes. */
public record NodePoolObstacles(ControllerState state, NodePool pool) {
    private static final long GIB = 1L << 30;
    private static final Set<String> ON_EVERY_NODE =
            Set.of(NodePool.Limit.CPU, NodePool.Limit.MEMORY, NodePool.Limit.NODES);
    private static final Pattern DATED_RELEASE = Pattern.compile("v(\\d{4})(\\d{2})(\\d{2})");

    /** AMIs for a version are published some days before EKS offers it. */
    private static final int AMI_LEAD_DAYS = 30;

    /** Before Karpenter 1.0, a NodePool's disruption budgets, aliases and conditions mean other things. */
    public static boolean applyTo(Snapshot snapshot, Catalog catalog) {
        return Optional.ofNullable(
                        InstalledComponent.oldestIn(snapshot, catalog).get(Components.KARPENTER))
                .map(InstalledComponent::version)
                .filter(version -> version.isAtLeast(KarpenterMigration.FIRST_WITH_V1))
                .isPresent();
    }

    /** An EC2NodeClass that is not Ready makes its NodePools not Ready, so it is named as the cause. */
    public Optional<Finding> notReady() {
        NodeClass broken =
                state.classOf(pool).filter(nodeClass -> !nodeClass.ready()).orElse(null);
        if (broken == null && pool.ready()) {
            return Optional.empty();
        }
        ObjectRef cause = broken == null ? pool.ref() : broken.ref();
        String problem = broken == null ? pool.problem() : broken.problem();
        String why = problem == null ? "" : " (" + problem + ")";
        return Optional.of(Finding.blocker(RuleId.NODEPOOL_NOT_READY)
                .about(cause)
                .saying(
                        "%s is not Ready%s, so Karpenter cannot launch nodes for %s."
                                .formatted(cause, why, broken == null ? "it" : pool.ref()),
                        "Fix the cause that 'kubectl describe %s %s' shows."
                                .formatted(cause.kind().toLowerCase(Locale.ROOT), cause.name())));
    }

    /** The limits that allow no further node. A limit of zero GPUs only keeps GPU instances out. */
    public List<NodePool.Limit> exhaustedLimits(List<Node> nodes) {
        return limits(nodes)
                .filter(limit ->
                        limit.remaining() <= 0 && (limit.used() > 0 || ON_EVERY_NODE.contains(limit.resource())))
                .toList();
    }

    /**
     * Karpenter launches a replacement before it terminates a drifted node, and counts both against the limits.
     *
     * @param podsNeedThisPool no other NodePool could launch a node for the pods
     */
    public Optional<Finding> atLimit(List<Node> nodes, boolean podsNeedThisPool) {
        List<NodePool.Limit> exhausted = exhaustedLimits(nodes);
        List<NodePool.Limit> tight = exhausted.isEmpty()
                ? limits(nodes)
                        .filter(limit -> !nodes.isEmpty() && limit.remaining() < limit.used() / nodes.size())
                        .toList()
                : exhausted;
        if (tight.isEmpty()) {
            return Optional.empty();
        }
        boolean stops = !exhausted.isEmpty() && (podsNeedThisPool || pool.replicas() != null);
        String summary = exhausted.isEmpty()
                ? "%s is within one average node of its limits (%s), so drift can stall."
                : stops
                        ? "%s is at its limits (%s), so Karpenter cannot launch replacements for drifted nodes."
                        : "%s is at its limits (%s), so its nodes drift only while their pods fit elsewhere.";
        String limits = tight.stream().map(NodePoolObstacles::describe).collect(Collectors.joining(", "));
        return Optional.of(Finding.of(RuleId.NODEPOOL_AT_LIMIT, stops ? Severity.BLOCKER : Severity.WARNING)
                .about(pool.ref())
                .saying(
                        summary.formatted(pool.ref(), limits),
                        "Raise spec.limits by at least one node for the upgrade."));
    }

    /** Older snapshots have only the CPU limit. The nodes' allocatable cores are then a lower bound of what is used. */
    private Stream<NodePool.Limit> limits(List<Node> nodes) {
        String cores = pool.cpuLimit() == null ? "" : pool.cpuLimit().asString("");
        if (!pool.limits().isEmpty() || !cores.matches("\\d{1,9}")) {
            return pool.limits().stream();
        }
        long used = nodes.stream()
                .mapToLong(node -> (node.allocatable().cpuMillis() + 999) / 1000)
                .sum();
        return Stream.of(new NodePool.Limit(NodePool.Limit.CPU, Long.parseLong(cores), used));
    }

    private static String describe(NodePool.Limit limit) {
        return limit.limit() >= GIB
                ? "%s %dGi of %dGi".formatted(limit.resource(), limit.used() / GIB, limit.limit() / GIB)
                : "%s %d of %d".formatted(limit.resource(), limit.used(), limit.limit());
    }

    /** What its settings mean for an upgrade to this version, whether or not it has nodes now. */
    public List<Finding> settingsUpTo(KubeVersion to, Snapshot snapshot, Catalog catalog) {
        List<Finding> found = new ArrayList<>();
        NodeClass nodeClass = state.classOf(pool).orElse(null);
        AmiChoice.Alias alias =
                nodeClass == null ? null : nodeClass.amis().alias().orElse(null);
        if (alias == null) {
            found.add(
                    Finding.warning(RuleId.NODEPOOL_DOES_NOT_DRIFT)
                            .about(pool.ref())
                            .saying(
                                    "EC2NodeClass " + pool.nodeClass()
                                            + " names its AMIs and has no alias, so even new nodes of " + pool.ref()
                                            + " keep the old kubelet.",
                                    "A plan has a manual step for that edit whenever the nodes must be replaced. With an alias, it needs none."));
        } else {
            zeroBudget().ifPresent(found::add);
        }
        if (nodeClass != null && alias != null && alias.isPinned()) {
            pinned(nodeClass, alias, to, snapshot, catalog).ifPresent(found::add);
        }
        if (pool.terminationGracePeriod() != null) {
            found.add(Finding.warning(RuleId.NODEPOOL_FORCES_DRAIN)
                    .about(pool.ref())
                    .saying(
                            pool.ref() + " has a terminationGracePeriod of " + pool.terminationGracePeriod()
                                    + ". After that, Karpenter deletes pods regardless of PDBs and do-not-disrupt annotations.",
                            "Check that its pods can tolerate that."));
        }
        return found;
    }

    public Optional<Finding> zeroBudget() {
        if (pool.budgets().stream().noneMatch(NodePool.Budget::allowsNoDrift)) {
            return Optional.empty();
        }
        return Optional.of(Finding.warning(RuleId.NODEPOOL_DOES_NOT_DRIFT)
                .about(pool.ref())
                .saying(
                        pool.ref() + " has a disruption budget of zero for drift"
                                + (pool.neverDrifts()
                                        ? ", so its nodes are never updated to the control plane's version."
                                        : " at scheduled times, during which its nodes are not replaced."),
                        pool.neverDrifts()
                                ? "Remove that NodePool disruption budget before these nodes are due for replacement."
                                : "Apply the plan outside those times."));
    }

    /** AWS's answer decides. Without one, an AMI release that is older than a Kubernetes version cannot be for it. */
    private static Optional<Finding> pinned(
            NodeClass nodeClass, AmiChoice.Alias alias, KubeVersion to, Snapshot snapshot, Catalog catalog) {
        List<KubeVersion> versions = snapshot.cluster().version().upgradesTo(to);
        if (versions.stream().allMatch(version -> nodeClass.hasAmiFor(version).orElse(false))) {
            return Optional.empty();
        }
        Matcher date = DATED_RELEASE.matcher(alias.release());
        String built = date.matches() ? date.replaceFirst("$1-$2-$3") : null;
        Predicate<KubeVersion> cameLater = version -> built != null
                && RollbackWindow.supportOf(version, snapshot, catalog)
                        .map(ClusterVersion::released)
                        .map(released -> released.minusDays(AMI_LEAD_DAYS).toString())
                        .filter(earliest -> built.compareTo(earliest) < 0)
                        .isPresent();
        Optional<KubeVersion> missing = versions.stream()
                .filter(version ->
                        nodeClass.hasAmiFor(version).map(exists -> !exists).orElseGet(() -> cameLater.test(version)))
                .findFirst();
        String whose = "The alias " + alias + " of " + nodeClass.ref();
        String summary = missing.map(version -> whose + " has no AMI for Kubernetes " + version
                        + ". Karpenter would keep the old AMIs, and no node would drift.")
                .orElse(whose + " finds an AMI only for the versions that this release was built for.");
        return Optional.of(
                Finding.of(RuleId.ALIAS_UNRESOLVED, missing.isPresent() ? Severity.BLOCKER : Severity.WARNING)
                        .about(nodeClass.ref())
                        .at(missing.orElse(null))
                        .saying(summary, "Pin a release that exists for every version up to " + to + "."));
    }
}
