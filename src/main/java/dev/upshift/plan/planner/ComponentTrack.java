package dev.upshift.plan.planner;

import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.policy.Installed;
import dev.upshift.policy.KarpenterMigration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One component as the draft goes on. Each method gives the tasks that take it further, and none when it need not move. */
final class ComponentTrack {
    private final Installed installed;
    private final Draft draft;
    private final ReleaseChoice choice;
    private final HelmSteps helm;
    private Version version;
    private boolean migratedByPlan;

    ComponentTrack(Installed installed, Version version, Draft draft) {
        this.installed = installed;
        this.version = version;
        this.draft = draft;
        choice = new ReleaseChoice(installed, draft);
        helm = new HelmSteps(installed, choice, draft);
    }

    /** Those whose version can be told. */
    static List<ComponentTrack> allOf(Draft draft) {
        return Installed.oldestIn(draft.survey().snapshot(), draft.catalog()).values().stream()
                .filter(Installed::isWorkload)
                .flatMap(installed -> Stream.ofNullable(installed.version())
                        .map(version -> new ComponentTrack(installed, version, draft)))
                .toList();
    }

    boolean isKarpenterTooOldFor(KubeVersion cluster) {
        return installed.id().equals(Components.KARPENTER) && choice.isTooOld(version, cluster);
    }

    /** To a release for every version from {@code present} to {@code last}, if this one is not and there is one. */
    Chain prepare(KubeVersion present, KubeVersion last) {
        if (!choice.isTooOld(version, last)) {
            return Chain.of(List.of());
        }
        String reason = "%s supports Kubernetes %s, not %s."
                .formatted(version, installed.component().rangeOf(version).orElseThrow(), last);
        return Chain.of(choice.lasting(version, present, last)
                // A stop that is enough for now leaves the next move free to go further.
                .map(goal -> choice.stopBetween(version, goal)
                        .filter(stop -> choice.supports(stop, last))
                        .orElse(goal))
                .map(goal -> moveTo(goal, reason))
                .orElse(List.of()));
    }

    /** Where no release spans a hop, the move comes right after it. */
    Chain follow(KubeVersion cluster) {
        return choice.pinned()
                .filter(pin -> cluster.equals(draft.to()) && version.precedes(pin))
                .map(pin -> Chain.of(moveTo(pin, "The release pins it.")))
                .orElseGet(() -> prepare(cluster, cluster));
    }

    /** A strict one starts again with the nodes, and so must be fit for both ends of an outage. */
    Optional<Finding> unfitForOutage() {
        return Optional.of(version)
                .filter(release -> installed.component().strict() && choice.isTooOld(release, draft.to()))
                .map(release -> OfflineObstacles.blocker(
                        installed.object(),
                        "No known release of %s supports both %s and %s."
                                .formatted(
                                        installed.component().title(),
                                        draft.survey().version(),
                                        draft.to()),
                        "Upgrade by fewer versions at a time."));
    }

    List<Task> moveTo(Version goal, String reason) {
        List<Task> tasks = new ArrayList<>();
        while (version.precedes(goal)) {
            Optional<Version> stop = choice.stopBetween(version, goal);
            Version next = stop.orElse(goal);
            String why = stop.flatMap(passed -> choice.controller().flatMap(known -> known.minorOf(passed)))
                    .map(ControllerReleases.Minor::stop)
                    .orElse(reason);
            leg(next, why).forEach(task -> tasks.add(task.under("controller/" + installed.id() + "@" + next.bare())));
            version = next;
        }
        return tasks;
    }

    private List<Task> leg(Version to, String reason) {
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
        tasks.addAll(helm.to(version, to, reason));
        return tasks;
    }

    private Task migration(Version to) {
        Owner owner = helm.owner();
        return helm.handoff(
                owner == Owner.HELM ? Owner.OPERATOR : owner,
                to,
                "Moves Karpenter from " + version + " to " + to
                        + ". Its manifests and its IAM policy change with that, so it is left to you.",
                List.of(
                        "Follow the v1 migration guide in Karpenter's documentation for 1.0. In short:",
                        "  1. move to the last patch of " + version.minorRelease()
                                + ", with its conversion webhooks on",
                        "  2. give its role the v1 policy",
                        "  3. upgrade the charts karpenter-crd and karpenter to " + to,
                        "  4. convert the NodePools and EC2NodeClasses in your source to v1"));
    }

    private Optional<Task> endOfMigration() {
        ControllerState state = draft.survey().controllers();
        List<String> left = KarpenterMigration.unfinished(state.crds(), state.nodePools());
        boolean known = draft.survey()
                .surroundings()
                .unreadOf(Source.Type.CRDS, Source.Type.NODE_POOLS, Source.Type.INSTALLATIONS)
                .isEmpty();
        if (known && left.isEmpty() && !migratedByPlan) {
            return Optional.empty();
        }
        List<String> edit = List.of(
                "Let Karpenter 1.0 rewrite its objects, until each of its CRDs has only v1 in status.storedVersions.",
                "Then set webhook.enabled to false in the values of both its charts.",
                "Give every NodePool's nodeClassRef the group karpenter.k8s.aws and the kind EC2NodeClass.");
        return Optional.of(new Task(
                "migration",
                new Action.Handoff(Owner.OPERATOR, new Goal.KarpenterMigrated(), edit),
                Estimates.PATCH,
                "Karpenter 1.1 reads only v1."
                        + (migratedByPlan || left.isEmpty() ? "" : " " + String.join(" ", left))));
    }
}
