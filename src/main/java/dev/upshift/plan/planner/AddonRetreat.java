package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonBuild;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.policy.AddonRoute;
import dev.upshift.policy.BuildChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one add-on gets to a build for the version that a rollback goes to. One that fits stays as it is. */
final class AddonRetreat {
    private final SurveyedAddon addon;
    private final Draft draft;
    private final BuildChoice choice;
    private final @Nullable AddonBuild target;

    AddonRetreat(SurveyedAddon addon, Draft draft) {
        this.addon = addon;
        this.draft = draft;
        choice = new BuildChoice(
                addon.name(), addon.builds(), draft.survey().settings().addons(), draft.to());
        target = addon.version() == null || choice.survivesRollback(addon.version()) ? null : choose(addon.version());
    }

    Chain beforeControlPlane() {
        return target != null && target.fits(present()) ? steps(target, present()) : Chain.of(List.of());
    }

    /** EKS installs no build that does not fit the control plane as it is. */
    Chain afterControlPlane() {
        return target != null && !target.fits(present()) ? steps(target, draft.to()) : Chain.of(List.of());
    }

    Optional<Goal> goal() {
        return Optional.ofNullable(target).map(build -> new Goal.AddonAt(addon.name(), build.version()));
    }

    private @Nullable AddonBuild choose(Version installed) {
        AddonBuild best = choice.forRollback(installed).orElse(null);
        if (best == null) {
            draft.note(Finding.blocker("no-addon-build")
                    .about(addon.ref())
                    .saying(
                            "EKS offers no build of add-on %s before %s that can serve Kubernetes %s."
                                    .formatted(addon.name(), installed, draft.to()),
                            "Remove the add-on before the rollback."));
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
        String why = "Moves %s back to %s, since %s does not fit %s."
                .formatted(addon.name(), to, addon.version(), draft.to());
        return new Task(name, action, Estimates.ADDON, why)
                .disrupting(AddonUpdates.disruptionOf(addon.name()))
                .through(variables);
    }

    private KubeVersion present() {
        return draft.survey().version();
    }
}
