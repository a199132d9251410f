package dev.upshift.plan.planner.controller;

import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.policy.controller.DroppedApi;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import dev.upshift.policy.karpenter.KarpenterMigration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one component's version during planning. Each method returns the tasks that upgrade it, or none if it needs no
 * upgrade.
 */
public final class ComponentTrack {
    private final InstalledComponent installed;
    private final Draft draft;
    private final ReleaseChoice choice;
    private final HelmSteps helm;
    private final Set<String> apisConverted = new HashSet<>();
    private Version version;
    private boolean migratedByPlan;

    /**
     * The tasks of one component, in order.
     *
     * @param early those that come before any temporary change: the manual steps, and whatever they wait for
     * @param late those that run while Karpenter's drift is paused
     */
    record Work(TaskChain early, TaskChain late) {}

    public ComponentTrack(ReleaseChoice choice, Version version, Draft draft) {
        this.choice = choice;
        this.version = version;
        this.draft = draft;
        installed = choice.installed();
        helm = new HelmSteps(choice, draft);
    }

    public static ReleaseChoice choiceFor(InstalledComponent installed, Draft draft, @Nullable Version pin) {
        return new ReleaseChoice(installed, draft.catalog(), draft.settings(), draft.today(), draft.to(), pin);
    }

    boolean isKarpenterTooOldFor(KubeVersion cluster) {
        return installed.id().equals(Components.KARPENTER)
                && installed.component().isTooOld(version, cluster);
    }

    boolean isStrict() {
        return installed.component().strict();
    }

    /** Whether the tasks so far have upgraded this installation. */
    boolean hasMoved(InstalledComponent found) {
        return found.id().equals(installed.id()) && !version.equals(installed.version());
    }

    /** Returns the tasks that must run before the control plane goes from {@code present} to {@code last}. */
    Work prepare(KubeVersion present, KubeVersion last) {
        Version from = version;
        List<Task> tasks = new ArrayList<>(install(choice.before(version, present, last), present, tooOldFor(last)));
        // Objects can already be converted for the release that comes after the control plane upgrade, so that any
        // problem shows early.
        choice.after(version, last).stream().findFirst().ifPresent(next -> tasks.addAll(conversions(next)));
        int early = 0;
        for (int index = 0; index < tasks.size() && !replacesNodes(tasks.get(index), from); index++) {
            early = tasks.get(index).action() instanceof Action.Handoff ? index + 1 : early;
        }
        return new Work(TaskChain.of(tasks.subList(0, early)), TaskChain.of(tasks.subList(early, tasks.size())));
    }

    /** Where no release supports both sides of a control plane upgrade, the component follows it. */
    List<Task> follow(KubeVersion cluster) {
        String reason = installed.component().isTooOld(version, cluster)
                ? tooOldFor(cluster)
                : "The release file pins this version.";
        return install(choice.after(version, cluster), cluster, reason);
    }

    /** A strict component restarts with the nodes, so it must support the versions before and after the outage. */
    Optional<InstalledComponent> unfitForOutage() {
        return isStrict() && installed.component().isTooOld(version, draft.to())
                ? Optional.of(installed)
                : Optional.empty();
    }

    public List<Task> moveTo(Version goal, String reason) {
        return install(choice.path(version, goal), draft.index().version(), reason);
    }

    /** Unless drift is paused, such an upgrade would replace the nodes once more than necessary. */
    private boolean replacesNodes(Task task, Version from) {
        return task.action() instanceof Action.Handoff manualStep
                && manualStep.goal() instanceof Goal.ComponentAt goal
                && !choice.replacingNodes(from, goal.version()).isEmpty();
    }

    private String tooOldFor(KubeVersion cluster) {
        return installed
                .component()
                .rangeOf(version)
                .map(range -> "%s supports Kubernetes %s, not %s.".formatted(version, range, cluster))
                .orElse("");
    }

    private List<Task> install(List<Version> releases, KubeVersion cluster, String reason) {
        List<Task> tasks = new ArrayList<>();
        for (int index = 0; index < releases.size(); index++) {
            Version next = releases.get(index);
            List<Version> later = releases.subList(index + 1, releases.size());
            tasks.addAll(conversions(next));
            upgradeTo(next, cluster, later.isEmpty() ? reason : whyStopAt(next, later))
                    .forEach(task -> tasks.add(under(next, task)));
            version = next;
        }
        return tasks;
    }

    private String whyStopAt(Version stop, List<Version> later) {
        return choice.controller()
                .flatMap(known -> known.minorOf(stop))
                .map(ControllerReleases.Minor::stop)
                .orElse("It is upgraded one minor version at a time, so this comes before " + Words.list(later) + ".");
    }

    private Task under(Version release, Task task) {
        return task.under("controller/" + installed.id() + "@" + release.bare());
    }

    /** Karpenter's migration has steps of its own, which also look at its CRDs. */
    private List<Task> conversions(Version to) {
        if (installed.id().equals(Components.KARPENTER)) {
            return List.of();
        }
        ApiConversion conversion = new ApiConversion(installed, draft);
        return DroppedApi.between(
                        installed.component(), version, to, draft.snapshot().inventory())
                .stream()
                .filter(api -> apisConverted.add(api.apiVersion()))
                .map(api -> under(to, conversion.of(api)))
                .toList();
    }

    private List<Task> upgradeTo(Version to, KubeVersion cluster, String reason) {
        List<Task> tasks = new ArrayList<>();
        choice.controller().ifPresent(controller -> {
            new ReleaseNotes(installed, controller, draft).note(version, to);
            new RoleCheck(installed, draft)
                    .before(to, controller.actionsNeeded(version, to))
                    .ifPresent(tasks::add);
        });
        boolean karpenter = installed.id().equals(Components.KARPENTER);
        if (karpenter
                && version.isBefore(KarpenterMigration.FIRST_WITH_V1)
                && to.isAtLeast(KarpenterMigration.FIRST_WITH_V1)) {
            migratedByPlan = true;
            tasks.add(migration(to));
            return tasks;
        }
        if (karpenter
                && version.isBefore(KarpenterMigration.FIRST_WITHOUT_BETA)
                && to.isAtLeast(KarpenterMigration.FIRST_WITHOUT_BETA)) {
            endOfMigration().ifPresent(tasks::add);
        }
        tasks.addAll(helm.to(version, to, cluster, reason));
        return tasks;
    }

    private Task migration(Version to) {
        Owner owner = helm.owner();
        return helm.manualStep(
                owner == Owner.HELM ? Owner.OPERATOR : owner,
                to,
                "Upgrades Karpenter from " + version + " to " + to
                        + ". You must do this yourself, because its manifests and its IAM policy also change.",
                List.of(
                        "Follow the v1 migration guide in Karpenter's documentation for 1.0. In short:",
                        "  1. upgrade to the latest patch of " + version.minorRelease()
                                + ", with its conversion webhooks on",
                        "  2. give its role the v1 policy",
                        "  3. upgrade the charts karpenter-crd and karpenter to " + to,
                        "  4. convert the NodePools and EC2NodeClasses in your source to v1"));
    }

    private Optional<Task> endOfMigration() {
        ControllerState state = draft.index().controllers();
        List<String> left = KarpenterMigration.unfinished(state.crds(), state.nodePools());
        boolean known = draft.index()
                .details()
                .unreadOf(Source.Type.CRDS, Source.Type.NODE_POOLS, Source.Type.INSTALLATIONS)
                .isEmpty();
        if (known && left.isEmpty() && !migratedByPlan) {
            return Optional.empty();
        }
        List<String> edit = List.of(
                "Let Karpenter 1.0 rewrite its objects, until each of its CRDs has only v1 in status.storedVersions.",
                "Then set webhook.enabled to false in the values of both its charts.",
                "Give every NodePool's nodeClassRef the group karpenter.k8s.aws and the kind EC2NodeClass.");
        return Optional.of(Task.of(
                        "migration",
                        new Action.Handoff(Owner.OPERATOR, new Goal.KarpenterMigrated(), edit),
                        Estimates.PATCH)
                .because("Karpenter 1.1 reads only v1."
                        + (migratedByPlan || left.isEmpty() ? "" : " " + String.join(" ", left))));
    }
}
