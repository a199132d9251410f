package dev.upshift.run.step.controlplane;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.port.PortException;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Leaves a {@link BeforeUpgrade} on the cluster just before the control plane is upgraded. An upgrade does not depend on
 * the record, so it goes on if the record cannot be written.
 */
public final class UpgradeRecorder {
    /** A webhook that is down makes the API server answer with an error that looks temporary. */
    private static final int MOST_TRIES = 3;

    private final StepContext context;
    private final KubeVersion to;
    private boolean settled;
    private int failures;

    public UpgradeRecorder(StepContext context, KubeVersion to) {
        this.context = context;
        this.to = to;
        settled = context.direction() == Direction.DOWN;
    }

    /** Whether {@link #write} has something to do. */
    public boolean isDue() {
        if (!settled) {
            settled = PortException.ifPermitted(() -> context.ports()
                            .backups()
                            .read(context.live().upgradeRecords().nextName(to))
                            .isPresent())
                    .orElse(true);
        }
        return !settled;
    }

    /** @return whether it made a change, which is the one change of this turn */
    public boolean write() {
        if (!isDue()) {
            return false;
        }
        String name = context.live().upgradeRecords().nextName(to);
        String text = Json.MAPPER.writeValueAsString(describe());
        try {
            context.change(
                    "Recording the cluster's health before the upgrade in the Secret kube-system/" + name + ".",
                    writers -> writers.backups().create(name, text));
        } catch (PortException e) {
            boolean lasts = e.permission().isPresent()
                    || e.kind() == PortException.Kind.REFUSED
                    || (e.kind() == PortException.Kind.UNAVAILABLE && ++failures >= MOST_TRIES);
            if (!lasts) {
                throw e;
            }
            Finding missing = Finding.warning(RuleId.ROLLBACK_BASELINE)
                    .saying(
                            "The Secret kube-system/" + name + " could not be written. "
                                    + e.problem().message(),
                            "The upgrade continues, but a rollback will not know which workloads were "
                                    + "healthy before it.");
            context.warn(missing);
        }
        settled = true;
        return true;
    }

    private BeforeUpgrade describe() {
        Plan plan = context.plan();
        Map<String, Version> addons = new TreeMap<>();
        for (Origin.InstalledAddon addon : plan.origin().addons()) {
            Optional.ofNullable(addon.version()).ifPresent(version -> addons.put(addon.name(), version));
        }
        plan.steps().stream()
                .takeWhile(earlier -> !earlier.stage().equals(context.step().stage()))
                .flatMap(earlier -> earlier.action().aim().stream())
                .forEach(goal -> {
                    if (goal instanceof Goal.AddonAt addon) {
                        addons.put(addon.name(), addon.version());
                    }
                });
        Snapshot.Kubernetes now = context.live().evidence().snapshot().kubernetes();
        // Nothing runs at this moment of an offline upgrade, so only the plan knows what was healthy.
        Baseline health = plan.goesOffline() ? plan.baseline() : plan.baseline().plus(Baseline.of(now));
        List<String> cordoned = now.nodes().stream()
                .filter(Node::cordoned)
                .map(Node::name)
                .sorted()
                .toList();
        return new BeforeUpgrade(BeforeUpgrade.FORMAT_VERSION, health, addons, cordoned);
    }
}
