package dev.upshift.run.step;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Step;
import dev.upshift.policy.AddonValues;
import dev.upshift.policy.RunningKubeProxy;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class AddonUpdateHandler implements VersionHandler {
    private final Workbench bench;
    private final Step step;
    private final Action.UpdateAddon action;
    private final TrackedUpdate update;
    private final AddonCare care;
    private final Patience toRecover;
    private boolean updated;

    AddonUpdateHandler(Workbench bench, Step step, Action.UpdateAddon action) {
        this.bench = bench;
        this.step = step;
        this.action = action;
        toRecover = bench.patience(Timeout.SETTLE);
        care = new AddonCare(bench, step, action.name(), List.of());
        update = new TrackedUpdate(
                bench,
                step,
                UpdateSubject.addon(action.name()),
                found -> found.type() == Update.Type.ADDON_UPDATE
                        && action.to().equals(found.params().addonVersion()));
    }

    @Override
    public StepState observe() {
        StepState state = update.observe(this::shortfall);
        if (state instanceof StepState.Failed) {
            state = despite(state);
        }
        updated = state instanceof StepState.Done;
        return updated ? care.compare() : state;
    }

    /** On a large cluster EKS can give up on an update that then completes, so the add-on has the last word. */
    private StepState despite(StepState failure) {
        Status status = bench.eks()
                .addon(action.name())
                .filter(addon -> addon.version().equals(action.to()))
                .map(Addon::status)
                .orElse(Status.UNKNOWN);
        if (status == Status.ACTIVE && podsAhead().isEmpty()) {
            return StepState.DONE;
        }
        if ((status == Status.DEGRADED || status == Status.UPDATING) && !toRecover.hasRunOut()) {
            return new StepState.Running(
                    "EKS marked the update as failed, but add-on %s is at %s and may still be rolling out."
                            .formatted(action.name(), action.to()));
        }
        return failure;
    }

    @Override
    public boolean backUp() {
        // The add-on's new pods may have no node but those that a failed update cordoned.
        return new CordonsLeft(bench, step).lift() || care.backUp(addon());
    }

    @Override
    public void advance() {
        if (updated) {
            bench.pass(step);
            return;
        }
        if (backUp()) {
            return;
        }
        Addon addon = addon();
        AddonRequest request = new AddonRequest(
                action.name(),
                action.to(),
                EksPort.Conflicts.PRESERVE,
                AddonValues.merge(addon.configurationValues(), carriedAsTheyAreNow()),
                addon.serviceAccountRoleArn());
        update.send(
                "Asking EKS to update add-on " + action.name() + " to " + action.to() + ".",
                token -> bench.eks().updateAddon(request, token));
    }

    /** The plan's copy of a setting would undo any edit made since. */
    private List<AddonSetting> carriedAsTheyAreNow() {
        Set<String> paths = action.carry().stream().map(AddonSetting::path).collect(toSet());
        return bench.backups().of(step).map(Backup::settings).orElse(List.of()).stream()
                .filter(setting -> paths.contains(setting.path()))
                .toList();
    }

    /** An add-on whose update failed can report the new version all the same. */
    private Optional<String> shortfall() {
        boolean met = bench.eks()
                .addon(action.name())
                .filter(addon -> bench.direction().fallsShort(action.to(), addon.version())
                        || (addon.version().equals(action.to()) && !hasFailedAt(addon)))
                .isPresent();
        return met ? podsAhead() : Optional.of("Add-on " + action.name() + " does not report " + action.to() + ".");
    }

    /** In a rollback, EKS's word is not enough for kube-proxy: a failed update leaves its pods at the new image. */
    private Optional<String> podsAhead() {
        if (bench.direction() == Direction.UP || !DefaultAddon.KUBE_PROXY.is(action.name())) {
            return Optional.empty();
        }
        return RunningKubeProxy.aheadOf(
                        bench.saved().plan().to(),
                        care.install(),
                        bench.world().podsOf(DefaultAddon.KUBE_PROXY.workload()))
                .map(running -> "kube-proxy still runs " + running + ".");
    }

    /** The failure may as well be that of a later step's update, which left this version in place. A rollback repairs any. */
    private boolean hasFailedAt(Addon addon) {
        return addon.status() == Status.UPDATE_FAILED
                && bench.world().history().of(UpdateSubject.addon(addon.name())).stream()
                        .reduce((earlier, later) -> later)
                        .filter(last -> last.hasFailed()
                                && (bench.direction() == Direction.DOWN
                                        || action.to().equals(last.params().addonVersion())))
                        .isPresent();
    }

    private Addon addon() {
        return bench.eks()
                .addon(action.name())
                .orElseThrow(() -> StalePlan.because(List.of("Add-on " + action.name() + " is gone.")));
    }
}
