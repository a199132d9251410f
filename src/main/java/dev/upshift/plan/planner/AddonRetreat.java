package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonBuild;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.policy.AddonRoute;
import dev.upshift.policy.BuildChoice;
import dev.upshift.policy.RunningKubeProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one add-on gets to a version for the cluster that a rollback returns to. One that fits and works stays as it is. */
final class AddonRetreat {
    private final SurveyedAddon addon;
    private final Draft draft;
    private final BuildChoice choice;
    private final @Nullable AddonBuild target;

    /** @param earlier the version that ran before the upgrade, where that is known */
    AddonRetreat(SurveyedAddon addon, @Nullable Version earlier, Draft draft) {
        this.addon = addon;
        this.draft = draft;
        choice = new BuildChoice(
                addon.name(), addon.builds(), draft.survey().settings().addons(), draft.to());
        target = addon.version() == null ? null : choose(addon.version(), earlier);
    }

    /** New nodes depend on the add-ons, so a failed update is undone before any node is replaced. */
    Chain beforeNodes() {
        return status() == Status.UPDATE_FAILED ? underPresentControlPlane() : Chain.of(List.of());
    }

    Chain beforeControlPlane() {
        return status() == Status.UPDATE_FAILED ? Chain.of(List.of()) : underPresentControlPlane();
    }

    private Chain underPresentControlPlane() {
        return target != null && target.fits(present()) ? steps(target, present()) : Chain.of(List.of());
    }

    /** EKS installs no build that does not fit the control plane as it is. */
    Chain afterControlPlane() {
        return target != null && !target.fits(present()) ? steps(target, draft.to()) : Chain.of(List.of());
    }

    Optional<Goal> goal() {
        return Optional.ofNullable(target).map(build -> new Goal.AddonAt(addon.name(), build.version()));
    }

    private @Nullable AddonBuild choose(Version installed, @Nullable Version earlier) {
        Optional<AddonBuild> ranBefore =
                choice.find(earlier).filter(build -> build.version().isBefore(installed) && suitsBothVersions(build));
        if (!choice.survivesRollback(installed)) {
            return ranBefore.orElseGet(() -> newestEarlier(installed));
        }
        // Installing the reported version again replaces the pods that a failed update left at another.
        Optional<AddonBuild> again = ranBefore.or(() -> choice.find(installed).filter(this::suitsBothVersions));
        if (runningAhead().isPresent()) {
            return again.orElseGet(() -> newestEarlier(runningAhead().orElseThrow()));
        }
        return switch (status()) {
            case UPDATE_FAILED -> again.orElse(null);
            case DEGRADED -> ranBefore.orElse(null);
            default -> null;
        };
    }

    private boolean suitsBothVersions(AddonBuild build) {
        return BuildChoice.suits(build, draft.to()) && build.fits(present());
    }

    private Optional<Version> runningAhead() {
        return addon.is(DefaultAddon.KUBE_PROXY)
                ? RunningKubeProxy.aheadOf(draft.to(), draft.survey().snapshot().kubernetes())
                : Optional.empty();
    }

    private Status status() {
        return addon.managed() == null ? Status.UNKNOWN : addon.managed().status();
    }

    private @Nullable AddonBuild newestEarlier(Version installed) {
        AddonBuild best = choice.forRollback(installed).orElse(null);
        if (best == null) {
            draft.note(Finding.blocker("no-addon-build")
                    .about(addon.ref())
                    .saying(
                            "EKS offers no build of add-on %s before %s that can serve Kubernetes %s."
                                    .formatted(addon.name(), installed, draft.to()),
                            "Remove the add-on before the rollback."));
        } else if (!best.fits(present()) && runningAhead().isPresent()) {
            draft.note(Finding.blocker("no-addon-build")
                    .about(addon.ref())
                    .saying(
                            "kube-proxy must go back before the control plane, but EKS offers no version of it for both %s and %s."
                                    .formatted(present(), draft.to()),
                            "Set the image of its DaemonSet to a version for " + draft.to()
                                    + " yourself, as a self-managed add-on. Then plan again."));
        } else if (!best.fits(present())) {
            draft.note(Finding.warning("rollback-addon")
                    .about(addon.ref())
                    .saying(
                            "No build of add-on %s fits both %s and %s, so it goes back only after the control plane. EKS's insights may refuse that."
                                    .formatted(addon.name(), present(), draft.to()),
                            "If they do, plan again with --force-insights " + draft.to() + "."));
        }
        return best;
    }

    private Chain steps(AddonBuild last, KubeVersion cluster) {
        Version from = requireNonNull(addon.version());
        if (last.version().equals(from)) {
            return Chain.of(task(from));
        }
        AddonUpdates updates = new AddonUpdates(addon, draft);
        List<Task> tasks = new ArrayList<>();
        for (AddonBuild build : choice.stepsTo(last, from, cluster)) {
            updates.review(new AddonRoute.Update(from, build.version(), draft.to()));
            tasks.add(task(build.version()));
            from = build.version();
        }
        return Chain.of(tasks);
    }

    private Task task(Version to) {
        Goal goal = new Goal.Back(new Goal.AddonAt(addon.name(), to));
        Map<String, String> variables = TerraformMeans.of(draft.survey()).ofAddon(addon, to);
        boolean again = to.equals(addon.version());
        Action action;
        if (addon.managed() == null) {
            Owner owner = addon.owner() == Owner.UPSHIFT ? Owner.OPERATOR : addon.owner();
            action =
                    new Action.Handoff(owner, goal, Edits.selfManagedAddon(owner, requireNonNull(addon.install()), to));
        } else if (addon.owner() == Owner.UPSHIFT || !variables.isEmpty()) {
            action = new Action.UpdateAddon(addon.name(), to, List.of());
        } else {
            action = new Action.Handoff(addon.owner(), goal, Edits.managedAddon(addon.owner(), addon.name(), to));
        }
        String name =
                "addon/" + addon.name() + (addon.is(DefaultAddon.VPC_CNI) ? "@" + to.major() + "." + to.minor() : "");

        return new Task(name, action, Estimates.ADDON, why(to))
                .disrupting(AddonUpdates.disruptionOf(addon.name()))
                // Terraform would find nothing to change in an add-on that already reports the version.
                .through(again ? Map.of() : variables);
    }

    private String why(Version to) {
        if (!choice.survivesRollback(requireNonNull(addon.version()))) {
            return "Moves %s back to %s, since %s does not fit %s."
                    .formatted(addon.name(), to, addon.version(), draft.to());
        }
        return runningAhead()
                .map(running -> "Moves %s back to %s, since its pods run %s.".formatted(addon.name(), to, running))
                .orElse("Installs %s %s again, since the add-on is %s.".formatted(addon.name(), to, status()));
    }

    private KubeVersion present() {
        return draft.survey().version();
    }
}
