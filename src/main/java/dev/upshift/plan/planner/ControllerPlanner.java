package dev.upshift.plan.planner;

import static dev.upshift.model.UpshiftException.usage;
import static dev.upshift.plan.planner.draft.PlanRefusals.badTarget;
import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.controller.ComponentTrack;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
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
    private final ClusterIndex index;

    public ControllerPlanner(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        draft = Draft.forMoves(catalog, snapshot, inputs);
        index = draft.index();
    }

    /**
     * @param asked a patch release, a minor version for its latest known patch, or null for the newest release that
     *     supports the cluster
     * @param testsProvisioning if true, a pending test pod must get a node afterwards
     */
    public Plan plan(String name, @Nullable Version asked, boolean testsProvisioning) {
        SettingsCheck.checkCharts(index.settings(), draft.catalog());
        ReleaseChoice.requireKnownNames(index.settings(), draft.catalog());
        InstalledComponent installed = find(name);
        Version present = requireNonNull(installed.version());
        ReleaseChoice choice = ComponentTrack.choiceFor(installed, draft, null);
        Version to = asked == null
                ? choice.newestFor(index.version())
                        .orElseThrow(() -> badTarget(
                                "No known release of " + name + " supports Kubernetes " + index.version() + ".",
                                "Add one with --catalog."))
                : resolve(asked, installed, choice);
        if (!present.precedes(to)) {
            String runs = installed.object() + " runs " + present + ", so ";
            throw asked != null && to.precedes(present)
                    ? badTarget(
                            runs + to + " would be a downgrade, and its CRDs cannot be downgraded.",
                            "Name a later release.")
                    : badTarget(
                            runs + "there is nothing to upgrade.", "Name a later release with --to, if there is one.");
        }
        String reason = asked == null
                ? "This is the newest release that supports " + index.version() + "."
                : "You requested this release.";
        StageDraft stage = draft.beginStage(name);
        stage.then(TaskChain.of(new ComponentTrack(choice, present, draft).moveTo(to, reason)));
        if (testsProvisioning) {
            stage.then(provisioningTest(installed));
        }
        stage.end(index.version());
        return draft.finish(Plan.Operation.CONTROLLER);
    }

    private InstalledComponent find(String name) {
        Set<String> known =
                new TreeSet<>(draft.catalog().controllers().controllers().keySet());
        if (!known.contains(name)) {
            throw usage(
                    "Upshift does not upgrade a controller named '" + name + "'.",
                    "Name one of: " + Words.list(known) + ".");
        }
        InstalledComponent installed =
                InstalledComponent.oldestIn(index.snapshot(), draft.catalog()).get(name);
        if (installed == null) {
            throw usage(
                    "No workload of " + index.snapshot().cluster().name() + " runs an image of " + name + ".",
                    "If its image has a different name in this cluster, add that name to components.yaml"
                            + " and pass the catalog with --catalog.");
        }
        if (installed.version() == null || !installed.isWorkload()) {
            throw badTarget(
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
                .orElseThrow(() -> badTarget(
                        title + " " + asked
                                + " is not a release that Upshift knows, so its supported"
                                + " Kubernetes versions are unknown.",
                        "The newest known release is " + Collections.max(controller.newestPatches())
                                + ". --to takes the application version, not the chart version."
                                + " Add a later release with --catalog."));
        boolean isAhead = requireNonNull(installed.version()).precedes(to);
        if (isAhead && controller.avoid().containsKey(to)) {
            draft.note(Finding.blocker(RuleId.CONTROLLER_RELEASE_BAD)
                    .about(installed.object())
                    .saying(
                            title + " " + to + " is a release to avoid. "
                                    + controller.avoid().get(to),
                            "Use --to " + to.minorRelease() + " for its latest patch release."));
        }
        if (isAhead && !range.holds(index.version())) {
            draft.note(Finding.blocker(RuleId.COMPONENT_VERSION)
                    .about(installed.object())
                    .saying(
                            title + " " + to + " supports Kubernetes " + range + ", not " + index.version() + ".",
                            "Omit --to to get the newest release that supports the cluster."));
        }
        if (to.isPrerelease() || controller.isNewerThanKnown(to)) {
            String why = to.isPrerelease() ? " is a pre-release." : " is a later patch than Upshift knows.";
            draft.note(Finding.warning(RuleId.COMPONENT_UNKNOWN)
                    .about(installed.object())
                    .saying(title + " " + to + why, "Read its release notes."));
        }
        return to;
    }

    /** Uses a separate NodePool, so that no existing node fits the test pod and no other pod uses the new node. */
    private TaskChain provisioningTest(InstalledComponent installed) {
        NodePool like = index.controllers().nodePools().stream()
                .filter(pool -> installed.id().equals(Components.KARPENTER))
                .min(Comparator.comparing((NodePool pool) -> !pool.ready()).thenComparing(NodePool::name))
                .orElseThrow(() ->
                        usage("--test-provisioning needs Karpenter and a NodePool to copy.", "Remove the option."));
        String namespace = requireNonNull(installed.object().namespace());
        Image image = index.settings().canary().image();
        Map<String, String> selector = Map.of(NodePool.TEST_LABEL, "true");
        List<Toleration> tolerations = List.of(Toleration.of(NodePool.TEST_LABEL));
        Canary canary =
                new Canary(namespace, "upshift-provisioning-test", image, 1, Map.of(), selector, tolerations, null);
        Action create = new ControllerChange.SetTestPool(TEST_POOL, like.name(), true);
        Action delete = new ControllerChange.SetTestPool(TEST_POOL, like.name(), false);
        return TaskChain.EMPTY
                .within(Canaries.running(
                        "test/pod", canary, "Checks that Karpenter launches a node for a pending pod."))
                .within(Task.of("test/create-pool", create, Estimates.PATCH)
                        .because("Creates a copy of NodePool " + like.name() + " that only the test pod can use.")
                        .undoneBy("test/delete-pool", delete, Estimates.VERIFY)
                        .because("Deletes the test NodePool and its node."));
    }
}
