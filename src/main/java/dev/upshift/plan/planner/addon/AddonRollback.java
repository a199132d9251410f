package dev.upshift.plan.planner.addon;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedAddon;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.policy.addon.AddonUpdatePath;
import dev.upshift.policy.addon.AddonVersionChoice;
import dev.upshift.policy.addon.RunningKubeProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans the rollback of one add-on. An add-on that is healthy and compatible with the earlier version is unchanged. */
public final class AddonRollback {
    private final IndexedAddon addon;
    private final Draft draft;
    private final AddonVersionChoice choice;
    private final @Nullable AddonVersion target;

    /** @param earlier the version that ran before the upgrade, where that is known */
    public AddonRollback(IndexedAddon addon, @Nullable Version earlier, Draft draft) {
        this.addon = addon;
        this.draft = draft;
        choice = new AddonVersionChoice(
                addon.name(), addon.builds(), draft.settings().addons(), draft.to());
        target = addon.version() == null ? null : choose(addon.version(), earlier);
    }

    /** New nodes depend on the add-ons, so a failed update is undone before any node is replaced. */
    public TaskChain beforeNodes() {
        return status() == Status.UPDATE_FAILED ? underPresentControlPlane() : TaskChain.EMPTY;
    }

    public TaskChain beforeControlPlane() {
        return status() == Status.UPDATE_FAILED ? TaskChain.EMPTY : underPresentControlPlane();
    }

    private TaskChain underPresentControlPlane() {
        return target != null && target.fits(present()) ? steps(target, present()) : TaskChain.EMPTY;
    }

    /** EKS installs only add-on versions that are compatible with the current control plane. */
    public TaskChain afterControlPlane() {
        return target != null && !target.fits(present()) ? steps(target, draft.to()) : TaskChain.EMPTY;
    }

    public Optional<Goal> goal() {
        return Optional.ofNullable(target).map(offered -> new Goal.AddonAt(addon.name(), offered.version()));
    }

    private @Nullable AddonVersion choose(Version installed, @Nullable Version earlier) {
        Optional<AddonVersion> ranBefore = choice.find(earlier)
                .filter(offered -> offered.version().isBefore(installed) && suitsBothVersions(offered));
        if (!choice.survivesRollback(installed)) {
            return ranBefore.orElseGet(() -> newestEarlier(installed));
        }
        // Installing the reported version again replaces the pods that a failed update left at another.
        Optional<AddonVersion> again = ranBefore.or(() -> choice.find(installed).filter(this::suitsBothVersions));
        if (runningAhead().isPresent()) {
            return again.orElseGet(() -> newestEarlier(runningAhead().orElseThrow()));
        }
        return switch (status()) {
            case UPDATE_FAILED -> again.orElse(null);
            case DEGRADED -> ranBefore.orElse(null);
            default -> null;
        };
    }

    private boolean suitsBothVersions(AddonVersion offered) {
        return AddonVersionChoice.suits(offered, draft.to()) && offered.fits(present());
    }

    private Optional<Version> runningAhead() {
        return addon.is(DefaultAddon.KUBE_PROXY)
                ? RunningKubeProxy.aheadOf(draft.to(), draft.snapshot().kubernetes())
                : Optional.empty();
    }

    private Status status() {
        return addon.managed() == null ? Status.UNKNOWN : addon.managed().status();
    }

    private @Nullable AddonVersion newestEarlier(Version installed) {
        AddonVersion best = choice.forRollback(installed).orElse(null);
        if (best == null) {
            draft.note(Finding.blocker(RuleId.NO_ADDON_BUILD)
                    .about(addon.ref())
                    .saying(
                            "EKS offers no version of add-on %s before %s that is compatible with Kubernetes %s."
                                    .formatted(addon.name(), installed, draft.to()),
                            "Remove the add-on before the rollback."));
        } else if (!best.fits(present()) && runningAhead().isPresent()) {
            draft.note(Finding.blocker(RuleId.NO_ADDON_BUILD)
                    .about(addon.ref())
                    .saying(
                            ("kube-proxy must be rolled back before the control plane, but EKS offers no"
                                            + " version of it for both %s and %s.")
                                    .formatted(present(), draft.to()),
                            "Set the image of its DaemonSet to a version for " + draft.to()
                                    + " yourself, as a self-managed add-on. Then plan again."));
        } else if (!best.fits(present())) {
            draft.note(Finding.warning(RuleId.ROLLBACK_ADDON)
                    .about(addon.ref())
                    .saying(
                            ("No version of add-on %s is compatible with both %s and %s, so it is rolled"
                                            + " back after the control plane. EKS cluster insights may block the rollback"
                                            + " for that reason.")
                                    .formatted(addon.name(), present(), draft.to()),
                            "If they do, plan again with --force-insights " + draft.to() + "."));
        }
        return best;
    }

    private TaskChain steps(AddonVersion last, KubeVersion cluster) {
        Version from = requireNonNull(addon.version());
        AddonUpdates updates = new AddonUpdates(addon, draft);
        if (last.version().equals(from)) {
            return TaskChain.of(updates.rollback(from, why(from)));
        }
        List<Task> tasks = new ArrayList<>();
        for (AddonVersion offered : choice.stepsTo(last, from, cluster)) {
            updates.review(new AddonUpdatePath.Update(from, offered.version(), draft.to()));
            from = offered.version();
            tasks.add(updates.rollback(from, why(from)));
        }
        return TaskChain.of(tasks);
    }

    private String why(Version to) {
        if (!choice.survivesRollback(requireNonNull(addon.version()))) {
            return "Rolls %s back to %s, because %s is not compatible with %s."
                    .formatted(addon.name(), to, addon.version(), draft.to());
        }
        return runningAhead()
                .map(running -> "Rolls %s back to %s, because its pods run %s.".formatted(addon.name(), to, running))
                .orElse("Installs %s %s again, since the add-on is %s.".formatted(addon.name(), to, status()));
    }

    private KubeVersion present() {
        return draft.index().version();
    }
}
