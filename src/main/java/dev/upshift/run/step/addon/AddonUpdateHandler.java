package dev.upshift.run.step.addon;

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
import dev.upshift.policy.addon.AddonValues;
import dev.upshift.policy.addon.RunningKubeProxy;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.VersionHandler;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.node.CordonsLeft;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Updates an EKS add-on to another add-on version, and checks that it keeps its settings.
 *
 * <p>The add-on is backed up before the update is requested. The request uses the conflict resolution PRESERVE, and
 * repeats the add-on's current configuration values and IAM role. An update that is already running, even one from an
 * earlier run, is followed and not requested again. Afterwards, the custom settings of a default add-on are compared
 * with the backup, and the step fails if one was lost, unless the settings ignore that finding.
 */
public final class AddonUpdateHandler extends ActionHandler<Action.UpdateAddon> implements VersionHandler {
    private final TrackedUpdate update;
    private final AddonConfigGuard guard = new AddonConfigGuard(context, action.name(), List.of());
    private final WaitTimer toRecover = context.timer(Timeout.SETTLE);

    public AddonUpdateHandler(StepContext context, Action.UpdateAddon action) {
        super(context, action);
        update = new TrackedUpdate(
                context,
                UpdateSubject.addon(action.name()),
                found -> found.type() == Update.Type.ADDON_UPDATE
                        && action.to().equals(found.params().addonVersion()));
    }

    @Override
    public StepState observe() {
        StepState state = update.observe(this::shortfall, this::request);
        if (state instanceof StepState.Failed) {
            state = despite(state);
        }
        return state instanceof StepState.Done ? guard.compare() : state;
    }

    /**
     * On a large cluster, EKS can mark an update as failed although it completes later, so the add-on's status decides.
     */
    private StepState despite(StepState failure) {
        Status status = context.eks()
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
        // The nodes that a failed update cordoned may be the only ones for the add-on's new pods.
        return new CordonsLeft(context).lift() || guard.backUp(context.addon(action.name()));
    }

    private void request(TrackedUpdate.Sender sender) {
        if (backUp()) {
            return;
        }
        Addon addon = context.addon(action.name());
        String values = AddonValues.merge(addon.configurationValues(), carriedAsTheyAreNow());
        AddonRequest request = new AddonRequest(
                action.name(), action.to(), EksPort.Conflicts.PRESERVE, values, addon.serviceAccountRoleArn());
        sender.send(
                "Asking EKS to update add-on " + action.name() + " to " + action.to() + ".",
                (writers, token) -> writers.eks().updateAddon(request, token));
    }

    /** The plan's copy of a setting would undo any edit made since. */
    private List<AddonSetting> carriedAsTheyAreNow() {
        Set<String> paths = action.carry().stream().map(AddonSetting::path).collect(toSet());
        return context.backup().map(Backup::settings).orElse(List.of()).stream()
                .filter(setting -> paths.contains(setting.path()))
                .toList();
    }

    /** An add-on whose update failed can report the new version all the same. */
    private Optional<String> shortfall() {
        boolean met = context.eks()
                .addon(action.name())
                .filter(addon -> context.direction().fallsShort(action.to(), addon.version())
                        || (addon.version().equals(action.to()) && !hasFailedAt(addon)))
                .isPresent();
        return met ? podsAhead() : Optional.of("Add-on " + action.name() + " does not report " + action.to() + ".");
    }

    /**
     * In a rollback, the version that EKS reports is not enough for kube-proxy: a failed update leaves its pods at the
     * new image.
     */
    private Optional<String> podsAhead() {
        if (context.direction() == Direction.UP || !DefaultAddon.KUBE_PROXY.is(action.name())) {
            return Optional.empty();
        }
        return RunningKubeProxy.aheadOf(
                        context.plan().to(), guard.install(), context.live().podsOf(DefaultAddon.KUBE_PROXY.workload()))
                .map(running -> "kube-proxy still runs " + running + ".");
    }

    /** The failure may as well be that of a later step's update, which left this version in place. A rollback repairs any. */
    private boolean hasFailedAt(Addon addon) {
        return addon.status() == Status.UPDATE_FAILED
                && context.live().history().of(UpdateSubject.addon(addon.name())).stream()
                        .reduce((earlier, later) -> later)
                        .filter(last -> last.hasFailed()
                                && (context.direction() == Direction.DOWN
                                        || action.to().equals(last.params().addonVersion())))
                        .isPresent();
    }
}
