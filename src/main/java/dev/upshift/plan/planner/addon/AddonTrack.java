package dev.upshift.plan.planner.addon;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedAddon;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.policy.addon.AddonFindings;
import dev.upshift.policy.addon.AddonUpdatePath;
import dev.upshift.policy.addon.AddonVersionChoice;
import dev.upshift.policy.addon.AddonVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one add-on's version during planning. Each method returns the tasks that update it, or none if it needs no
 * update.
 */
final class AddonTrack {
    private final IndexedAddon addon;
    private final Draft draft;
    private final AddonVersionChoice choice;
    private final AddonUpdates updates;
    private @Nullable Version version;
    private @Nullable AddonInstall toAdopt;

    AddonTrack(IndexedAddon addon, Draft draft) {
        this.addon = addon;
        this.draft = draft;
        choice = new AddonVersionChoice(
                addon.name(), addon.builds(), draft.settings().addons(), draft.to());
        updates = new AddonUpdates(addon, draft);
        version = addon.version();
        toAdopt = addon.managed() == null && addon.owner() == Owner.UPSHIFT ? addon.install() : null;
    }

    boolean isKubeProxy() {
        return addon.is(DefaultAddon.KUBE_PROXY);
    }

    boolean suits(KubeVersion cluster) {
        return choice.suits(version, cluster);
    }

    boolean isPinnedAt(KubeVersion cluster) {
        return choice.isPinned() && cluster.equals(draft.to());
    }

    boolean lagsTooFarBehind(KubeVersion cluster) {
        return choice.lagsTooFarBehind(version, cluster);
    }

    Optional<Goal> goal() {
        return Optional.ofNullable(version).map(known -> new Goal.AddonAt(addon.name(), known));
    }

    /** Updates to a version that is compatible before and after the control plane upgrade, or at least before it. */
    List<Task> prepare(KubeVersion target) {
        KubeVersion present = target.previous();
        List<Task> tasks = adopt(present);
        if (suits(present) && suits(target)) {
            return tasks;
        }
        if (version != null && choice.across(target, version).isEmpty() && choice.isSpanned(target, version)) {
            reportNoVersion(target);
        }
        choice.before(target, version)
                .ifPresent(pick -> moveTo(pick, present, target).stream()
                        .map(task -> task.under(TaskChain.CATCH_UP))
                        .forEach(tasks::add));
        if (version == null || lagsTooFarBehind(target)) {
            reportNoVersion(target);
        }
        return tasks;
    }

    boolean mustMoveBefore(KubeVersion target) {
        return !suits(target.previous())
                || lagsTooFarBehind(target)
                || (!suits(target) && choice.across(target, version).isPresent());
    }

    /** Like {@link #prepare}, but picks a version that stays compatible for as many later upgrades as possible. */
    List<Task> prepareForLong(KubeVersion target) {
        KubeVersion present = target.previous();
        List<Task> tasks = adopt(present);
        choice.longestLasting(present, version).ifPresent(pick -> tasks.addAll(moveTo(pick, present, target)));
        tasks.addAll(prepare(target));
        return tasks;
    }

    /** Updates to the add-on version that the settings select for this Kubernetes version. */
    List<Task> follow(KubeVersion cluster) {
        List<Task> tasks = adopt(cluster);
        choice.at(cluster, version)
                .ifPresentOrElse(pick -> tasks.addAll(moveTo(pick, cluster, cluster)), () -> reportNoVersion(cluster));
        return tasks;
    }

    /** Someone who asks for add-on updates alone should learn why this one gets none. */
    void explainStaying(KubeVersion cluster) {
        Version installed = version;
        if (installed == null || !choice.staysWhileSupported() || !installed.equals(addon.version())) {
            return;
        }
        Version usual = AddonVersions.defaultFor(addon.builds(), cluster)
                .map(AddonVersion::version)
                .orElse(installed);
        if (installed.isBefore(usual)) {
            draft.note(Finding.info(RuleId.ADDON_STAYS)
                    .about(addon.ref())
                    .saying(
                            "Add-on %s stays at %s, which supports %s. EKS's default is %s."
                                    .formatted(addon.name(), installed, cluster, usual),
                            "To update it, pin a version in addons.pins, or set addons.builds to default or latest."));
        }
    }

    /** Keeps kube-proxy at its version while nodes are older, and notes a finding if the plan ends that way. */
    List<Task> stayBehind(KubeVersion cluster) {
        List<Task> tasks = adopt(cluster);
        boolean couldMove = choice.at(cluster, version)
                .filter(pick -> !pick.build().version().equals(version))
                .isPresent();
        if (couldMove && cluster.equals(draft.to())) {
            draft.note(Finding.info(RuleId.KUBE_PROXY_WAITS)
                    .about(addon.ref())
                    .saying(
                            "kube-proxy stays at " + version
                                    + ", because it is updated after the nodes, and some nodes are older than "
                                    + cluster + ".",
                            "Update the nodes with 'upshift plan upgrade --to " + cluster
                                    + "', or pin an add-on version."));
        }
        return tasks;
    }

    private List<Task> adopt(KubeVersion cluster) {
        List<Task> tasks = new ArrayList<>();
        if (toAdopt != null) {
            AddonAdoption adoption = new AddonAdoption(toAdopt, draft);
            toAdopt = null;
            adoption.version(cluster).ifPresent(offered -> {
                tasks.add(adoption.task(offered));
                version = offered.version();
            });
        }
        return tasks;
    }

    private List<Task> moveTo(AddonVersionChoice.Pick pick, KubeVersion cluster, KubeVersion stage) {
        String onTheWay = "because it is updated one minor version at a time until it reaches "
                + pick.build().version();
        List<Task> tasks = new ArrayList<>();
        for (AddonVersion offered : choice.stepsTo(pick.build(), version, cluster)) {
            if (version != null) {
                updates.review(new AddonUpdatePath.Update(version, offered.version(), stage));
            }
            tasks.add(step(
                    offered.equals(pick.build()) ? pick : new AddonVersionChoice.Pick(offered, onTheWay), cluster));
        }
        return tasks;
    }

    private Task step(AddonVersionChoice.Pick pick, KubeVersion cluster) {
        AddonVersion offered = pick.build();
        if (offered.requiresConfiguration()
                && choice.find(version)
                        .filter(AddonVersion::requiresConfiguration)
                        .isEmpty()) {
            String summary =
                    "Version %s of add-on %s requires configuration values, and its update fails without them.";
            draft.note(
                    Finding.warning(RuleId.ADDON_NEEDS_CONFIGURATION)
                            .at(cluster)
                            .about(addon.ref())
                            .saying(
                                    summary.formatted(offered.version(), addon.name()),
                                    "Compare the add-on's values with the schema from 'aws eks describe-addon-configuration'."));
        }
        Task task = updates.task(version, pick);
        version = offered.version();
        return task;
    }

    /** Without a compatible version, the add-on can stay as it is, but the control plane cannot be upgraded. */
    private void reportNoVersion(KubeVersion cluster) {
        boolean blocks = cluster.isAfter(draft.index().version()) || choice.isPinned();
        if (!blocks && cluster.isBefore(draft.to())) {
            return;
        }
        Severity severity = blocks ? Severity.BLOCKER : Severity.WARNING;
        Optional<Finding> delisted = updates.findings().delisted(cluster, severity);
        if (delisted.isPresent()) {
            draft.note(delisted.get());
            return;
        }
        String from = version == null ? "" : " at " + version + " or later";
        String limit = choice.isPinned() ? " on the way to its pinned version" : "";
        String fix = choice.isPinned()
                ? "Pin a later version, or remove the pin."
                : AddonFindings.waitFor(addon.name(), cluster);
        String summary = "EKS offers no version of add-on %s%s that is compatible with Kubernetes %s%s."
                .formatted(addon.name(), from, cluster, limit);
        draft.note(Finding.of(RuleId.NO_ADDON_BUILD, severity)
                .at(cluster)
                .about(addon.ref())
                .saying(summary, fix));
    }
}
