package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Finding;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.controller.ComponentTrack;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.migration.Canaries;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Plans the upgrade of one controller at the cluster's present version. */
public final class ControllerPlanner {
    private static final String TEST_POOL = "upshift-test";

    private final Draft draft;
    private final ClusterIndex survey;

    public ControllerPlanner(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        RequiredSources.requireForMoves(snapshot);
        survey = new ClusterIndex(snapshot, inputs, Direction.UP);
        draft = new Draft(catalog, survey, survey.version(), inputs);
    }

    /**
     * @param asked a patch release, a minor version for its latest known patch, or null for the newest release that
     *     supports the cluster
     * @param testsProvisioning if true, a pending test pod must get a node afterwards
     */
    public Plan plan(String name, @Nullable Version asked, boolean testsProvisioning) {
        SettingsCheck.checkCharts(survey.settings(), draft.catalog());
        ReleaseChoice.requireKnownNames(survey.settings(), draft.catalog());
        InstalledComponent installed = find(name);
        Version present = requireNonNull(installed.version());
        ReleaseChoice choice = ComponentTrack.choiceFor(installed, draft, null);
        Version to = asked == null
                ? choice.newestFor(survey.version())
                        .orElseThrow(() -> refusal(
                                "No known release of " + name + " supports Kubernetes " + survey.version() + ".",
                                "Add one with --catalog."))
                : resolve(asked, installed, choice);
        if (!present.precedes(to)) {
            boolean lower = asked != null && to.precedes(present);
            throw refusal(
                    "%s runs %s, so %s."
                            .formatted(
                                    installed.object(),
                                    present,
                                    lower
                                            ? to + " would be a downgrade, and its CRDs cannot be downgraded"
                                            : "there is nothing to upgrade"),
                    lower ? "Name a later release." : "Name a later release with --to, if there is one.");
        }
        StageDraft stage = draft.beginStage(name);
        stage.inTurn(List.of(TaskChain.of(new ComponentTrack(choice, present, draft)
                .moveTo(
                        to,
                        asked == null
                                ? "This is the newest release that supports " + survey.version() + "."
                                : "You requested this release."))));
        if (testsProvisioning) {
            stage.inTurn(List.of(provisioningTest(installed)));
        }
        stage.end(survey.version());
        return draft.finish(Plan.Operation.CONTROLLER, null, List.of());
    }

    private InstalledComponent find(String name) {
        Set<String> known =
                new TreeSet<>(draft.catalog().controllers().controllers().keySet());
        if (!known.contains(name)) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "Upshift does not upgrade a controller named '" + name + "'.",
                    "Name one of: " + Words.list(known) + ".");
        }
        InstalledComponent installed =
                InstalledComponent.oldestIn(survey.snapshot(), draft.catalog()).get(name);
        if (installed == null) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "No workload of " + survey.snapshot().cluster().name() + " runs an image of " + name + ".",
                    "If its image has a different name in this cluster, add that name to components.yaml"
                            + " and pass the catalog with --catalog.");
        }
        if (installed.version() == null || !installed.isWorkload()) {
            throw refusal(
                    "The image that " + installed.object()
                            + " runs has no version in its tag, so Upshift cannot tell which releases an"
                            + " upgrade would include.",
                    "Deploy an image that has a version tag first.");
        }
        return installed;
    }

    private Version resolve(Version asked, InstalledComponent installed, ReleaseChoice choice) {
        ControllerReleases.Controller controller = choice.controller().orElseThrow();
        String title = installed.component().title();
        Version to = asked.namesPatch()
                ? Version.parse(asked.bare())
                : controller
                        .minorOf(asked)
                        .map(ControllerReleases.Minor::newest)
                        .orElse(Version.parse(asked.bare() + ".0"));
        Components.Range range = installed
                .component()
                .rangeOf(to)
                .orElseThrow(() -> refusal(
                        title + " " + asked
                                + " is not a release that Upshift knows, so its supported"
                                + " Kubernetes versions are unknown.",
                        "The newest known release is " + Collections.max(controller.newestPatches())
                                + ". --to takes the application version, not the chart version."
                                + " Add a later release with --catalog."));
        boolean isAhead = requireNonNull(installed.version()).precedes(to);
        if (isAhead && controller.avoid().containsKey(to)) {
            draft.note(Finding.blocker("controller-release-bad")
                    .about(installed.object())
                    .saying(
                            title + " " + to + " is a release to avoid. "
                                    + controller.avoid().get(to),
                            "Use --to " + to.minorRelease() + " for its latest patch release."));
        }
        if (isAhead && !range.holds(survey.version())) {
            draft.note(Finding.blocker("component-version")
                    .about(installed.object())
                    .saying(
                            title + " " + to + " supports Kubernetes " + range + ", not " + survey.version() + ".",
                            "Omit --to to get the newest release that supports the cluster."));
        }
        if (to.isPrerelease() || controller.isNewerThanKnown(to)) {
            draft.note(Finding.warning("component-unknown")
                    .about(installed.object())
                    .saying(
                            title + " " + to
                                    + (to.isPrerelease()
                                            ? " is a pre-release."
                                            : " is a later patch than Upshift knows."),
                            "Read its release notes."));
        }
        return to;
    }

    /** Uses a separate NodePool, so that no existing node fits the test pod and no other pod uses the new node. */
    private TaskChain provisioningTest(InstalledComponent installed) {
        NodePool like = survey.controllers().nodePools().stream()
                .filter(pool -> installed.id().equals(Components.KARPENTER))
                .min(Comparator.comparing((NodePool pool) -> !pool.ready()).thenComparing(NodePool::name))
                .orElseThrow(() -> new UpshiftException(
                        Reason.BAD_USAGE,
                        "--test-provisioning needs Karpenter and a NodePool to copy.",
                        "Remove the option."));
        Canary canary = new Canary(
                requireNonNull(installed.object().namespace()),
                "upshift-provisioning-test",
                survey.settings().moves().canaryImage(),
                1,
                Map.of(),
                Map.of(NodePool.TEST_LABEL, "true"),
                List.of(new Toleration(NodePool.TEST_LABEL, null, null)),
                null);
        return TaskChain.of(List.<Task>of())
                .within(Canaries.interlude(
                        "test/pod", canary, "Checks that Karpenter launches a node for a pending pod."))
                .within(new TemporaryChangeDraft(
                        new Task(
                                "test/create-pool",
                                new ControllerChange.SetTestPool(TEST_POOL, like.name(), true),
                                Estimates.PATCH,
                                "Creates a copy of NodePool " + like.name() + " that only the test pod can use."),
                        new Task(
                                "test/delete-pool",
                                new ControllerChange.SetTestPool(TEST_POOL, like.name(), false),
                                Estimates.VERIFY,
                                "Deletes the test NodePool and its node.")));
    }

    private static UpshiftException refusal(String message, String fix) {
        return new UpshiftException(Reason.BAD_TARGET_VERSION, message, fix);
    }
}
