package dev.upshift.plan.planner.addon;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedAddon;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.policy.addon.AddonFindings;
import dev.upshift.policy.addon.AddonUpdatePath;
import dev.upshift.policy.addon.AddonVersionChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans the steps that update one add-on from version to version. */
final class AddonUpdates {
    private final IndexedAddon addon;
    private final Draft draft;
    private boolean first = true;

    AddonUpdates(IndexedAddon addon, Draft draft) {
        this.addon = addon;
        this.draft = draft;
    }

    static String disruptionOf(String addon) {
        return DefaultAddon.named(addon)
                .map(known -> switch (known) {
                    case VPC_CNI ->
                        "aws-node restarts on every node. Running pods keep their network; new ones may wait.";
                    case COREDNS -> "The CoreDNS pods are replaced in a rolling update.";
                    case KUBE_PROXY -> "kube-proxy restarts on every node. Its rules stay in place meanwhile.";
                })
                .orElse("The add-on's pods are replaced.");
    }

    AddonFindings findings() {
        return new AddonFindings(draft.snapshot(), draft.settings(), addon.name());
    }

    /** Notes the findings against an update. The step can still be planned, so ignores apply as they do in check. */
    void review(AddonUpdatePath.Update update) {
        draft.settings()
                .run()
                .applyIgnores(findings().of(update), draft.today())
                .forEach(draft::note);
    }

    Task task(@Nullable Version from, AddonVersionChoice.Pick pick) {
        Version to = pick.build().version();
        String why = "Updates %s from %s to %s, %s."
                .formatted(addon.name(), from == null ? "an image with no version" : from, to, pick.reason());
        if (addon.managed() != null
                && addon.builds().stream()
                        .noneMatch(offered -> offered.version().equals(from))) {
            why += " EKS no longer lists " + from + ".";
        }
        List<AddonSetting> carry = first ? handEdits() : List.of();
        first = false;
        // Manual edits belong in the configuration values, which no Terraform variable sets.
        Map<String, String> variables =
                carry.isEmpty() ? TerraformVariableMapper.of(draft.index()).ofAddon(addon, to) : Map.of();
        Action action;
        if (addon.owner() == Owner.UPSHIFT || !variables.isEmpty()) {
            action = new Action.UpdateAddon(addon.name(), to, carry);
            why += carry.isEmpty()
                    ? ""
                    : " Its manually edited Corefile is copied into the configuration values, so that the"
                            + " update keeps it.";
        } else {
            action = new Action.Handoff(
                    addon.owner(), new Goal.AddonAt(addon.name(), to), edit(addon.owner(), to, carry));
            why += " " + ManualStepInstructions.ownedBy(addon.owner());
        }
        return task(to, action, why).through(variables);
    }

    /** A rollback never adopts an add-on, so a self-managed one is always a manual step. */
    Task rollback(Version to, String why) {
        Map<String, String> variables =
                TerraformVariableMapper.of(draft.index()).ofAddon(addon, to);
        Owner owner = addon.managed() == null && addon.owner() == Owner.UPSHIFT ? Owner.OPERATOR : addon.owner();
        Action action = owner == Owner.UPSHIFT || !variables.isEmpty()
                ? new Action.UpdateAddon(addon.name(), to, List.of())
                : new Action.Handoff(
                        owner, new Goal.Back(new Goal.AddonAt(addon.name(), to)), edit(owner, to, List.of()));
        // Terraform would find nothing to change in an add-on that already reports the version.
        return task(to, action, why).through(to.equals(addon.version()) ? Map.of() : variables);
    }

    private Task task(Version to, Action action, String why) {
        String name =
                "addon/" + addon.name() + (addon.is(DefaultAddon.VPC_CNI) ? "@" + to.major() + "." + to.minor() : "");
        return Task.of(name, action, Estimates.ADDON).because(why).disrupting(disruptionOf(addon.name()));
    }

    private List<String> edit(Owner owner, Version to, List<AddonSetting> carry) {
        AddonInstall install = addon.install();
        if (addon.managed() == null && install != null) {
            List<String> lines = new ArrayList<>(ManualStepInstructions.selfManagedAddon(owner, install, to));
            draft.index()
                    .controllers()
                    .installationOf(install.addon().workload())
                    .ifPresent(found -> lines.addAll(lines.size() - 1, found.whereabouts(owner)));
            return List.copyOf(lines);
        }
        List<String> lines = new ArrayList<>(
                ManualStepInstructions.managedAddon(owner, draft.snapshot().cluster(), addon.name(), to));
        if (!carry.isEmpty()) {
            lines.add(
                    0,
                    "First copy the manually edited Corefile into the key corefile of the add-on's"
                            + " configuration values.");
        }
        return List.copyOf(lines);
    }

    /** PRESERVE keeps other edits, but EKS does not promise that for the Corefile. */
    private List<AddonSetting> handEdits() {
        Addon managed = addon.managed();
        AddonInstall install = addon.install();
        if (managed == null || install == null) {
            return List.of();
        }
        List<AddonSetting> edits = draft.catalog().customSettings(install).stream()
                .filter(setting -> Corefiles.isCorefile(setting) && !Corefiles.isConfigured(setting, managed))
                .toList();
        if (edits.stream().anyMatch(Corefiles::lacksReadyPlugin)) {
            draft.note(Finding.blocker(RuleId.COREFILE_LACKS_READY)
                    .about(addon.ref())
                    .saying(
                            "The manually edited Corefile " + Corefiles.READY_FAULT + ".",
                            "Add the line 'ready' to its main server block, in the ConfigMap kube-system/coredns."));
        }
        return edits;
    }
}
