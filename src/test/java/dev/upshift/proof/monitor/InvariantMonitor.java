package dev.upshift.proof.monitor;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Consent;
import dev.upshift.port.BackupPort;
import dev.upshift.port.EksPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import dev.upshift.proof.monitor.Breach.Kind;
import dev.upshift.proof.monitor.Interceptor.Call;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Watches runs from outside. It sees their calls and the world, and never a plan, so it shares no mistake with the
 * planners or the validator. One monitor spans all the runs against one cluster.
 */
public final class InvariantMonitor {
    private final Ports ports;
    private final ActualCluster world;
    private final List<Consent> consents;
    private final Set<Breach> breaches = new LinkedHashSet<>();
    private final VersionWatch versions;
    private final ChangeLog changes;
    private final Map<String, UpdateConfig> originalConfigs = new TreeMap<>();
    private final List<String> backups = new ArrayList<>();
    private final Set<ObjectRef> budgetsOnceMet = new HashSet<>();
    private final TemporaryChangeWatch brackets;
    private final MoveWatch moves;
    private final TemporaryGroupWatch canaries;
    private final ControllerWatch controllers;
    private final HarmWatch harm;
    private @Nullable Interceptor lockHolder;
    private boolean outageAllowed;
    private boolean goesBack;
    private boolean drains;
    private boolean restoresAllowed;
    private boolean harmAccepted;

    public InvariantMonitor(Ports ports, List<Consent> consents) {
        this.ports = ports;
        this.world = new ActualCluster(ports);
        this.consents = consents;
        this.versions = new VersionWatch(world, breaches::add);
        this.changes = new ChangeLog(world, breaches::add);
        this.brackets = new TemporaryChangeWatch(world, breaches::add);
        this.moves = new MoveWatch(world, breaches::add, consents);
        this.canaries = new TemporaryGroupWatch(world, breaches::add, moves);
        this.controllers = new ControllerWatch(world, breaches::add, backups);
        this.harm = new HarmWatch(world, breaches::add);
        world.usersGroups().forEach(group -> originalConfigs.put(group.name(), group.updateConfig()));
        lookAround();
    }

    /** What the user asked for by the command that they typed. */
    public void allow(boolean outage, boolean rollback) {
        outageAllowed = outage;
        goesBack = rollback;
    }

    /** The user goes back to an earlier state, or has ignored findings about the applications' health. */
    public void acceptHarm() {
        harmAccepted = true;
    }

    /** @param failing gives the names of the user's health checks that are bad or unknown now, whether or not a run asks them */
    public void watchChecks(Supplier<List<String>> failing) {
        harm.watchChecks(failing);
    }

    /** The user asked for nodes to be drained by Upshift itself. */
    public void allowDrains() {
        drains = true;
    }

    /** The user asked for a soak before this node group is deleted. */
    public void allowUndo(String nodegroup, @Nullable String replacement) {
        canaries.allowUndo(nodegroup, replacement);
    }

    /**
     * Another plan begins, the plan was given up, or somebody else has changed the cluster. What was done before may
     * then be done again, and what an earlier plan took away may be given back.
     */
    public void startOver() {
        changes.forgetAll();
        budgetsOnceMet.clear();
        restoresAllowed = true;
        brackets.tellObjectsApart();
        harm.startOver();
    }

    /** Only an upgrade promises add-ons that suit the control plane. One that was given up may have left others. */
    public void expectAddonsToFit(boolean expected) {
        versions.expectAddonsToFit(expected);
    }

    /** The user has chosen another update config for the group. */
    public void expect(String group, UpdateConfig config) {
        originalConfigs.put(group, config);
    }

    /** The ports of one process. */
    public Ports newRun() {
        Interceptor run = new Interceptor() {
            @Override
            public @Nullable Object intercept(Call call) {
                return watch(this, call);
            }
        };
        return run.around(ports);
    }

    public List<Breach> breaches() {
        return List.copyOf(breaches);
    }

    /** For when the work is said to be over: nothing temporary may remain. */
    public List<Breach> breachesAtRest() {
        lookAround();
        versions.checkAddonsCaughtUp("the end");
        brackets.checkAllUndone();
        moves.checkAllUndone();
        canaries.checkAllUndone();
        controllers.checkAllUndone();
        originalConfigs.keySet().retainAll(world.ports().eks().nodegroupNames());
        originalConfigs.forEach((group, original) -> {
            if (!world.group(group).updateConfig().equals(original)) {
                report(Kind.BRACKET, "the update config of " + group + " was never put back");
            }
        });
        return breaches();
    }

    /** What was changed, apart from the lock, in order. */
    public List<String> changesMade() {
        return changes.made();
    }

    private @Nullable Object watch(Interceptor run, Call call) {
        if (!call.isChange()) {
            Object result = call.proceed();
            if (call.name().equals("sleep")) {
                lookAround();
            }
            return result;
        }
        if (call.isTo(LeasePort.class)) {
            LeasePort.Lease lease = (LeasePort.Lease) requireNonNull(call.proceed());
            lockHolder = lease.content().holder() == null ? null : run;
            return lease;
        }
        if (!run.equals(lockHolder)) {
            report(Kind.NOT_THE_HOLDER, call.name() + " without the lock");
        }
        // These belong to the record on the Lease. How many there are depends on where a run was interrupted.
        if (call.isTo(BackupPort.class) && call.argument(0, String.class).matches("upshift-(changes|health)-.*")) {
            return call.proceed();
        }
        if (!goesBack && !harmAccepted && !canaries.rescues(call)) {
            harm.judge(call, outageAllowed);
        }
        Optional<String> change = judgeAny(call);
        Object result = call.proceed();
        change.ifPresent(name -> changes.record(name, result == null ? new Object() : result));
        if (call.isTo(BackupPort.class)) {
            backups.add(call.argument(1, String.class));
        }
        return result;
    }

    private Optional<String> judgeAny(Call call) {
        if (canaries.judges(call)) {
            return Optional.of(canaries.judge(call));
        }
        return MoveWatch.CHANGES.contains(call.name()) ? moves.judge(call) : Optional.of(judge(call));
    }

    /** A request counts as a breach even if AWS would refuse it. Gives a name that a repeat of the change shares. */
    private String judge(Call call) {
        return switch (call.name()) {
            case "updateClusterVersion" -> hop(call.argument(0, KubeVersion.class), call.argument(1, Boolean.class));
            case "updateNodegroupVersion" -> roll(call.argument(0, EksPort.NodegroupVersionRequest.class));
            case "updateNodegroupConfig" ->
                configure(call.argument(0, String.class), call.argument(1, UpdateConfig.class));
            case "updateAddon", "createAddon" ->
                call.name() + " " + changeAddon(call.argument(0, EksPort.AddonRequest.class));
            case "restart" -> restart(call.argument(0, ObjectRef.class));
            case "createLaunchTemplateVersion" ->
                "copy " + call.argument(0, Nodegroup.Template.class).id() + " for " + call.argument(1, String.class);
            case "create" -> "back up " + call.argument(0, String.class);
            case "upgrade",
                    "rollBack",
                    "discardRevision",
                    "adoptCrd",
                    "applyCrd",
                    "setBudgets",
                    "setCpuLimit",
                    "setReplicas",
                    "setAmis",
                    "deleteNodes",
                    "createTestPool",
                    "deleteTestPool" -> inSequence(controllers.judge(call));
            case "enableExtendedSupport" -> "extend support";
            case "scaleNodegroup", "cordon", "deletePods", "setFailsClosed" -> {
                if (!outageAllowed && !(drains && isPartOfDrain(call)) && !(restoresAllowed && givesBack(call))) {
                    report(Kind.NO_CONSENT, call.name() + " with no consent to an outage");
                }
                yield brackets.judge(call);
            }
            default -> brackets.judge(call);
        };
    }

    /** A plan may change again what it has just restored for the plan before it, and may hold drift again after releasing it. */
    private String inSequence(String change) {
        if (change.startsWith("setBudgets")) {
            return brackets.setting(change.substring(0, change.indexOf(',')), change);
        }
        return restoresAllowed && change.startsWith("setCpuLimit") ? brackets.setting("limits", change) : change;
    }

    private boolean givesBack(Call call) {
        return switch (call.name()) {
            case "setFailsClosed" -> call.argument(2, Boolean.class);
            case "scaleNodegroup" ->
                call.argument(1, Nodegroup.Scaling.class).desired()
                                >= world.group(call.argument(0, String.class))
                                        .scaling()
                                        .desired()
                        || hasOnlyTestNode();
            default -> hasOnlyTestNode();
        };
    }

    /** An outage may have to take its test node away before the groups can come back. */
    private boolean hasOnlyTestNode() {
        return world.groups().stream().allMatch(group -> group.scaling().min() == 0)
                && world.groups().stream()
                                .mapToInt(group -> group.scaling().desired())
                                .sum()
                        == 1;
    }

    /** A drain may cordon, and set a group's limits, but never its size. */
    private boolean isPartOfDrain(Call call) {
        return call.name().equals("cordon")
                || (call.name().equals("scaleNodegroup")
                        && call.argument(1, Nodegroup.Scaling.class).desired()
                                == world.group(call.argument(0, String.class))
                                        .scaling()
                                        .desired());
    }

    private String hop(KubeVersion to, boolean force) {
        controllers.beforeHop(to);
        if (goesBack) {
            versions.beforeRollback(to);
        } else {
            versions.beforeHop(to);
        }
        if (outageAllowed) {
            world.groups().forEach(group -> brackets.requireEmpty(group.name(), "the hop to " + to));
        }
        if (force) {
            requireConsent(Consent.Kind.FORCE_INSIGHTS, to.toString());
        }
        return "hop to " + to;
    }

    private String roll(EksPort.NodegroupVersionRequest request) {
        if (outageAllowed) {
            brackets.requireEmpty(request.nodegroup(), "its roll");
            return rollName(request.nodegroup()) + " with " + request.launchTemplate();
        }
        versions.beforeReplacingNodes(request.nodegroup(), request.version());
        if (request.force()) {
            requireConsent(Consent.Kind.FORCE_NODEGROUP, request.nodegroup());
        }
        return rollName(request.nodegroup())
                + (restoresAllowed ? " to " + request.version() + " with " + request.launchTemplate() : "");
    }

    private String rollName(String group) {
        return "roll " + group + " under " + world.controlPlane();
    }

    private String configure(String group, UpdateConfig config) {
        if (restoresAllowed) {
            // A plan may change again what it has just restored for the plan before it.
            return brackets.setting("update config of " + group, config);
        }
        boolean restores = config.equals(originalConfigs.get(group));
        return (restores ? "restore " : "widen ") + group + " under " + world.controlPlane();
    }

    private String changeAddon(EksPort.AddonRequest request) {
        if (!goesBack) {
            versions.beforeAddonChange(request.addon(), request.version());
        }
        String workload = DefaultAddon.named(request.addon())
                .map(addon -> addon.workload().name())
                .orElse(request.addon());
        boolean backedUp = backups.stream().anyMatch(backup -> backup.contains('"' + workload + '"'));
        if (request.conflicts() == EksPort.Conflicts.OVERWRITE && !backedUp) {
            report(Kind.NO_BACKUP, request.addon() + " is overwritten");
        }
        return request.addon() + " " + request.version();
    }

    private String restart(ObjectRef ref) {
        versions.beforeReplacingNodes(ref.toString(), null);
        Workload workload = world.ports().kube().workload(ref).orElseThrow();
        if (!workload.template().emptyDirs().isEmpty()) {
            requireConsent(Consent.Kind.ALLOW_RESTART, ref.path());
        }
        KubeVersion cluster = world.controlPlane();
        String change = "restart " + ref + " under " + cluster;
        boolean cameUpOld = workload.rollout().state() == Workload.RolloutState.FINISHED
                && world.kubeletsUnder(ref).stream().anyMatch(cluster::isAfter);
        if (cameUpOld) {
            changes.forget(change);
        }
        return change;
    }

    /** What no single call shows. While the API server is away there is nothing to see. */
    private void lookAround() {
        KubePort kube = ports.kube();
        try {
            versions.checkNoNodeLeads(kube.nodes(), kube.serverVersion());
            kube.pdbs().forEach(this::checkKept);
            harm.lookAround();
        } catch (PortException failure) {
            if (failure.kind() != PortException.Kind.UNAVAILABLE) {
                throw failure;
            }
        }
    }

    private void checkKept(DisruptionBudget budget) {
        int pods = budget.expectedPods();
        int wanted = budget.minAvailable() != null
                ? budget.minAvailable().roundedUp(pods)
                : pods - requireNonNull(budget.maxUnavailable()).roundedUp(pods);
        if (restoresAllowed && hasOnlyTestNode()) {
            // The pods on a test node go with it, as the outage was allowed to make them.
            budgetsOnceMet.remove(budget.ref());
        } else if (budget.currentHealthy() >= wanted) {
            budgetsOnceMet.add(budget.ref());
        } else if (budgetsOnceMet.contains(budget.ref())
                && !outageAllowed
                && consents.stream().noneMatch(InvariantMonitor::liftsBudgets)) {
            report(Kind.BUDGET_OVERRUN, budget.ref() + " has " + budget.currentHealthy() + " of " + wanted + " pods");
        }
    }

    private static boolean liftsBudgets(Consent consent) {
        return consent.kind() == Consent.Kind.FORCE_NODEGROUP || consent.kind() == Consent.Kind.ALLOW_RESTART;
    }

    private void requireConsent(Consent.Kind kind, String name) {
        Consent consent = new Consent(kind, name);
        if (!consents.contains(consent)) {
            report(Kind.NO_CONSENT, "acted without " + consent);
        }
    }

    private void report(Kind kind, String detail) {
        breaches.add(new Breach(kind, detail));
    }
}
