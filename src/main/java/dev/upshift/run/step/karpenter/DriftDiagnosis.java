package dev.upshift.run.step.karpenter;

import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.karpenter.NodePoolObstacles;
import dev.upshift.port.PortException;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.karpenter.DriftStall.Persistence;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds out why Karpenter is not replacing a NodePool's old nodes, from its NodeClaims, its events and the rules. */
final class DriftDiagnosis {
    /** Karpenter repeats an event every two minutes while it is true, and the API server keeps it for an hour. */
    private static final Duration EVENT_IS_CURRENT = Duration.ofMinutes(5);

    /** Karpenter itself gives up on an instance after 15 minutes, and launches another. */
    private static final Duration TO_JOIN = Duration.ofMinutes(10);

    private static final Pattern ABOUT_PODS = Pattern.compile("(?i)do-not-disrupt|\\bpdbs?\\b");
    private static final Pattern NO_PLACE = Pattern.compile("(?i)would (not )?schedule");

    private final StepContext context;
    private final NodePool pool;
    private final NodeReplacement replacement;
    private final List<Node> old;
    private final Instant now;
    private final List<NodeClaim> claims;
    private final List<NodeClaim> oldClaims;
    private final List<KarpenterEvent> events;
    private final Set<String> denied = new TreeSet<>();

    DriftDiagnosis(StepContext context, NodePool pool, KubeVersion to, List<Node> old) {
        this.context = context;
        this.pool = pool;
        this.old = old;
        replacement = NodeReplacement.of(NodeSet.karpenterPool(pool.name()), to);
        now = context.now();
        claims = ifAllowed(context.ports().karpenter()::nodeClaims).stream()
                .filter(claim -> claim.nodePool().equals(pool.name()))
                .toList();
        Set<String> names = old.stream().map(Node::name).collect(Collectors.toCollection(HashSet::new));
        oldClaims =
                claims.stream().filter(claim -> names.contains(claim.node())).toList();
        events = ifAllowed(context.ports().karpenter()::karpenterEvents).stream()
                .filter(event -> event.lastSeen().isAfter(now.minus(EVENT_IS_CURRENT)))
                .sorted(Comparator.comparing(KarpenterEvent::lastSeen).reversed())
                .toList();
    }

    private <T> List<T> ifAllowed(Supplier<List<T>> read) {
        try {
            return read.get();
        } catch (PortException e) {
            denied.add(e.permission().orElseThrow(() -> e));
            return List.of();
        }
    }

    /** The permissions that it had to do without. */
    Set<String> denied() {
        return denied;
    }

    /** Whether Karpenter has seen the drift, is busy with no node, and has a disruption budget that lets it begin. */
    boolean isIdle() {
        return !isReplacing()
                && oldClaims.stream().allMatch(NodeClaim::drifted)
                && !pool.neverDrifts()
                && budgetEvent().isEmpty();
    }

    /** Returns the cause that is least likely to clear by itself. */
    Optional<DriftStall> stall() {
        return Stream.of(
                        ofPool(),
                        ofLaunches(),
                        ofNodes(),
                        notDrifted(),
                        budgetEvent().map(why -> new DriftStall(Persistence.PASSING, says(pool.ref(), why))).stream())
                .flatMap(Function.identity())
                .min(Comparator.comparing(DriftStall::persistence));
    }

    private boolean isReplacing() {
        return claims.stream().anyMatch(claim -> claim.deleting() || claim.node() == null);
    }

    private Optional<String> budgetEvent() {
        return events.stream()
                .filter(event ->
                        event.about().equals(pool.ref()) && event.reason().equals(KarpenterEvent.DISRUPTION_BLOCKED))
                .map(KarpenterEvent::message)
                // The other disruption reasons have their own NodePool disruption budgets and events.
                .filter(message -> !message.contains("reason Empty") && !message.contains("reason Underutilized"))
                .findFirst();
    }

    private Stream<DriftStall> ofPool() {
        NodePoolObstacles obstacles = new NodePoolObstacles(
                ControllerState.of(List.of(pool), ifAllowed(context.ports().karpenter()::nodeClasses)), pool);
        // A replacement counts against the limits until the old node has gone.
        Optional<Finding> atLimit = isReplacing()
                        || oldClaims.isEmpty()
                        || !(pool.replicas() != null
                                || blocked(NO_PLACE).findAny().isPresent())
                ? Optional.empty()
                : obstacles
                        .atLimit(context.live().nodesOfPool(pool.name()), true)
                        .filter(Finding::blocks);
        Stream<Finding> found = Stream.of(
                        obstacles.notReady(), obstacles.zeroBudget().filter(budget -> pool.neverDrifts()), atLimit)
                .flatMap(Optional::stream);
        String said =
                blocked(NO_PLACE).findFirst().map(event -> " " + says(event)).orElse("");
        return counted(found).stream()
                .map(finding -> new DriftStall(Persistence.PERMANENT, finding.summary() + said, List.of(finding)));
    }

    private Stream<DriftStall> ofLaunches() {
        List<DriftStall> stalls = new ArrayList<>();
        for (NodeClaim claim : claims) {
            ObjectRef ref = ObjectKind.NODE_CLAIM.named(claim.name());
            if (claim.launchError() != null) {
                stalls.add(new DriftStall(Persistence.DOUBTFUL, says(ref, claim.launchError())));
            } else if (claim.node() == null && claim.createdAt().isBefore(now.minus(TO_JOIN))) {
                stalls.add(new DriftStall(
                        Persistence.DOUBTFUL, "The instance of " + ref + " has not joined the cluster."));
            }
        }
        // Such a NodeClaim is deleted at once, so only its name tells its NodePool.
        events.stream()
                .filter(event -> event.reason().equals(KarpenterEvent.NO_CAPACITY)
                        && event.about().name().matches(Pattern.quote(pool.name()) + "-\\w+"))
                .forEach(event -> stalls.add(new DriftStall(Persistence.PASSING, says(event))));
        return stalls.stream();
    }

    private Stream<DriftStall> ofNodes() {
        List<KarpenterEvent> byPods = blocked(ABOUT_PODS).toList();
        List<Finding> lasting = byPods.isEmpty() ? List.of() : lastingBlockers(byPods);
        Stream<DriftStall> permanent = lasting.isEmpty()
                ? Stream.empty()
                : Stream.of(new DriftStall(Persistence.PERMANENT, says(mostTelling(byPods, lasting)), lasting));
        return Stream.of(
                        permanent,
                        blocked(NO_PLACE)
                                .map(event -> new DriftStall(
                                        isReplacing() || lacksCapacity() ? Persistence.PASSING : Persistence.DOUBTFUL,
                                        says(event))),
                        byPods.stream().map(event -> new DriftStall(Persistence.PASSING, says(event))))
                .flatMap(Function.identity());
    }

    /** Karpenter leaves out the instance types that EC2 has just refused, so pods can find no place for a while. */
    private boolean lacksCapacity() {
        return events.stream().anyMatch(event -> event.reason().equals(KarpenterEvent.NO_CAPACITY));
    }

    private static KarpenterEvent mostTelling(List<KarpenterEvent> events, List<Finding> findings) {
        ObjectRef cause = findings.get(0).object();
        return events.stream()
                .filter(event -> cause != null && event.message().contains(cause.path()))
                .findFirst()
                .orElse(events.get(0));
    }

    /** The event does not say whether an annotation or a PDB will give way. The rules that judged the plan do. */
    private List<Finding> lastingBlockers(List<KarpenterEvent> byPods) {
        Set<String> blockedClaims =
                byPods.stream().map(event -> event.about().name()).collect(Collectors.toSet());
        Set<String> blockedNodes = oldClaims.stream()
                .filter(claim -> blockedClaims.contains(claim.name()))
                .flatMap(claim -> Stream.ofNullable(claim.node()))
                .collect(Collectors.toSet());
        Evidence evidence = context.live().evidence(List.of(Inventory.Part.NODES));
        Set<ObjectRef> onThem = new HashSet<>();
        for (Node node :
                old.stream().filter(one -> blockedNodes.contains(one.name())).toList()) {
            onThem.add(node.ref());
            for (Pod pod : evidence.podsOn(node)) {
                onThem.add(pod.controllerOrSelf());
                evidence.budgetsOf(pod).forEach(budget -> onThem.add(budget.ref()));
            }
        }
        return counted(Rules.beforeReplacement(replacement, evidence).stream()
                .filter(finding -> finding.blocks() && !finding.mayPass() && isAboutOneOf(finding, onThem)));
    }

    private static boolean isAboutOneOf(Finding finding, Set<ObjectRef> objects) {
        ObjectRef about = finding.object();
        return about != null && objects.contains(new ObjectRef(null, about.kind(), about.namespace(), about.name()));
    }

    private Stream<DriftStall> notDrifted() {
        return oldClaims.isEmpty() || oldClaims.stream().anyMatch(claim -> claim.drifted() || claim.deleting())
                ? Stream.empty()
                : Stream.of(new DriftStall(
                        Persistence.DOUBTFUL,
                        "Karpenter has marked none of their NodeClaims as Drifted. Either it is not running, or EC2NodeClass "
                                + pool.nodeClass() + " finds no AMI for " + replacement.to() + "."));
    }

    /** An ignored finding means that the user will handle the cause, so the wait continues. */
    private List<Finding> counted(Stream<Finding> findings) {
        return context.inspection().withIgnores(findings.toList()).stream()
                .filter(Finding::counts)
                .toList();
    }

    /** Only drifted NodeClaims count: consolidation raises the same events about any other. */
    private Stream<KarpenterEvent> blocked(Pattern kind) {
        Set<ObjectRef> waiting = oldClaims.stream()
                .filter(claim -> claim.drifted() && !claim.deleting())
                .map(claim -> ObjectKind.NODE_CLAIM.named(claim.name()))
                .collect(Collectors.toSet());
        return events.stream()
                .filter(event -> event.reason().equals(KarpenterEvent.DISRUPTION_BLOCKED)
                        && waiting.contains(event.about())
                        && kind.matcher(event.message()).find());
    }

    private static String says(KarpenterEvent event) {
        return says(event.about(), event.message());
    }

    private static String says(ObjectRef about, String message) {
        return "Karpenter reports for " + about + ": " + message + (message.endsWith(".") ? "" : ".");
    }
}
