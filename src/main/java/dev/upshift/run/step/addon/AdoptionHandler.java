package dev.upshift.run.step.addon;

import dev.upshift.catalog.StockSettings;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.plan.Action;
import dev.upshift.policy.addon.AddonValues;
import dev.upshift.policy.addon.DnsReplicas;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.UpdateFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adopts a self-managed add-on as an EKS add-on. CreateAddon returns no update to follow, so this watches the add-on's
 * status. A failed creation is retried as an update.
 */
public final class AdoptionHandler extends ActionHandler<Action.AdoptAddon> {
    private final String name = action.name().addonName();
    private final TrackedUpdate retry;
    private final AddonConfigGuard guard = new AddonConfigGuard(context, name, action.loses());
    private boolean watchedCreation;

    public AdoptionHandler(StepContext context, Action.AdoptAddon action) {
        super(context, action);
        retry = new TrackedUpdate(
                context,
                UpdateSubject.addon(name),
                found -> action.to().equals(found.params().addonVersion()));
    }

    @Override
    public StepState observe() {
        StepState state = context.eks().addon(name).map(this::stateOf).orElse(new StepState.ToDo(this::create));
        return state instanceof StepState.Done ? guard.compare() : state;
    }

    private StepState stateOf(Addon addon) {
        if (addon.status() == Status.CREATING) {
            watchedCreation = true;
            return new StepState.Running("EKS is adopting add-on " + name + ".");
        }
        if (addon.status() == Status.CREATE_FAILED && watchedCreation) {
            return new StepState.Failed(UpdateFailures.of("EKS could not adopt add-on " + name, addon.healthIssues()));
        }
        return retry.observe(
                () -> addon.version().isAtLeast(action.to()) && wasCreated(addon)
                        ? Optional.empty()
                        : Optional.of("Add-on " + name + " is " + addon.status() + " at " + addon.version() + "."),
                sender -> {
                    if (!guard.backUp(addon)) {
                        AddonRequest request = requestWith(addon.configurationValues());
                        sender.send(
                                describeRequest(),
                                (writers, token) -> writers.eks().updateAddon(request, token));
                    }
                });
    }

    private boolean wasCreated(Addon addon) {
        if (addon.status() != Status.UPDATE_FAILED || action.to().isBefore(addon.version())) {
            return addon.status() != Status.CREATE_FAILED;
        }
        return context.live().history().of(UpdateSubject.addon(name)).stream()
                .anyMatch(update -> !update.hasFailed()
                        || !action.to().equals(update.params().addonVersion()));
    }

    private void create() {
        requireAsPlanned();
        if (!guard.backUp(null)) {
            context.change(
                    describeRequest(),
                    writers -> writers.eks().createAddon(requestWith(null), context.token("create")));
            watchedCreation = true;
        }
    }

    private AddonRequest requestWith(@Nullable String values) {
        return new AddonRequest(
                name,
                action.to(),
                EksPort.Conflicts.OVERWRITE,
                AddonValues.merge(values, action.carry()),
                action.serviceAccountRoleArn());
    }

    private String describeRequest() {
        return "Asking EKS to adopt add-on " + name + " at " + action.to() + ".";
    }

    /** Adoption overwrites settings, so any edit made since planning would be lost without the user's explicit flag. */
    private void requireAsPlanned() {
        AddonInstall install = guard.install().orElseThrow(() -> StalePlan.missing("Add-on " + name));
        List<String> changes = new ArrayList<>();
        List<AddonSetting> custom = context.catalog().customSettings(install);
        Stream.concat(onlyIn(custom, action.carry()), onlyIn(action.carry(), install.settings()))
                .filter(path -> !action.loses().contains(path))
                .distinct()
                .filter(path -> !path.equals(DnsReplicas.KEY) || !guard.isAutoscaled())
                .forEach(path -> changes.add("The setting " + path + " of " + name + " has been edited."));
        install.image()
                .version()
                .filter(running -> running.compareRelease(action.to()) > 0)
                .ifPresent(running ->
                        changes.add(name + " now runs " + running + ", which is newer than " + action.to() + "."));
        if (install.roleArn() != null && !install.roleArn().equals(action.serviceAccountRoleArn())) {
            changes.add("The service account of " + name + " now has a different IAM role.");
        }
        if (!changes.isEmpty()) {
            throw StalePlan.because(changes);
        }
    }

    private static Stream<String> onlyIn(List<AddonSetting> these, List<AddonSetting> those) {
        return these.stream()
                .filter(one -> those.stream()
                        .noneMatch(other ->
                                other.path().equals(one.path()) && StockSettings.areAlike(one.value(), other.value())))
                .map(AddonSetting::path);
    }
}
