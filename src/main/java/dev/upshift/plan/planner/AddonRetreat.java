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
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one add-on gets to a build for the version that a rollback goes to. One that fits stays as it is. */
final class AddonRetreat {
    private final SurveyedAddon addon;
    private final Draft draft;
    private final @Nullable AddonBuild target;

    AddonRetreat(SurveyedAddon addon, Draft draft) {
        this.addon = addon;
        this.draft = draft;
        target = addon.version() == null || fitsAlready(addon.version()) ? null : choose(addon.version());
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

    /** A self-managed image that is none of EKS's builds is judged only by the skew policy. */
    private boolean fitsAlready(Version installed) {
        return addon.builds().stream()
                .filter(build -> build.version().equals(installed))
                .findFirst()
                .map(build -> BuildChoice.suits(build, draft.to()))
                .orElse(!addon.is(DefaultAddon.KUBE_PROXY)
                        || !installed.asKubeVersion().isAfter(draft.to()));
    }

    private @Nullable AddonBuild choose(Version installed) {
        AddonBuild best = addon.builds().stream()
                .filter(build -> build.version().isBefore(installed) && BuildChoice.suits(build, draft.to()))
                .max(Comparator.comparing((AddonBuild build) -> build.fits(present()))
                        .thenComparing(AddonBuild::version))
                .orElse(null);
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
        Version installed = requireNonNull(addon.version());
        List<AddonBuild> way = new ArrayList<>(List.of(last));
        if (addon.is(DefaultAddon.VPC_CNI)) {
            // It moves one minor at a time, downwards too.
            way.addAll(new BuildChoice(addon, draft.survey().settings().addons(), draft.to())
                    .minorsBetween(last.version(), installed, cluster));
        }
        Collections.reverse(way);
        return Chain.of(way.stream().map(build -> task(build.version())).toList());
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
