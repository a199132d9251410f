package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.StepId;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Shift;
import dev.upshift.proof.window.UserValues;
import dev.upshift.run.lock.OwnValues;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A temporary change belongs to the cluster: it records what it found there, and outlives the plan that made it. */
class TemporaryChangesTest {
    private static final UpdateConfig TEN_PERCENT = new UpdateConfig(null, 10, UpdateConfig.Strategy.DEFAULT);
    private static final String UNTIL_WIDENED = " --until 1.34/nodegroup/general/set-pace";

    @TempDir
    private Path folder;

    @ParameterizedTest(name = "{0} nodes")
    @ValueSource(ints = {1, 4})
    void aGroupComesBackWithTheSizeThatTheOutageFound(int size) {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.planOffline();
        shift.scale("general", new Nodegroup.Scaling(1, 5, size));

        assertThat(shift.apply(plan.toString()).exit()).isZero();
        assertThat(shift.world.group("general").scaling()).isEqualTo(new Nodegroup.Scaling(1, 5, size));
    }

    @Test
    void aGroupThatItsUserHasEmptiedStaysEmpty() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.planOffline();
        shift.scale("batch", new Nodegroup.Scaling(0, 3, 0));

        assertThat(shift.apply(plan.toString()).exit()).isZero();
        assertThat(shift.world.group("batch").scaling().desired()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", UNTIL_WIDENED, " --until 1.34/nodegroup/general"})
    void aColleaguesMaxUnavailableIsKeptWheneverItIsSet(String until) {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.plan("plan", "--to 1.34");
        if (!until.isEmpty()) {
            assertThat(shift.apply(plan + until).changes()).hasSize(1);
        }
        shift.configure("general", TEN_PERCENT);

        Ending ending = shift.apply(plan.toString());

        assertThat(ending.exit()).isZero();
        assertThat(shift.world.group("general").updateConfig()).isEqualTo(TEN_PERCENT);
        assertThat(ending.words().contains("Upshift has kept their value")).isEqualTo(until.endsWith("general"));
    }

    @Test
    void aRerunWithoutTheLeaseStillRestoresMaxUnavailable() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.plan("plan", "--to 1.34");
        shift.apply(plan + " --until 1.34/nodegroup/general");
        shift.sandbox.fleet().deleteLease();

        shift.cluster.restoreWith("upshift apply " + plan + " --yes");
    }

    @Test
    void supersedingEndsAnOutageBeforeTheNewPlanDoesAnythingElse() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Path next = shift.plan("next", "--to 1.35");
        shift.goDown();
        shift.cluster.monitor.startOver();
        shift.cluster.monitor.allow(false, false);
        StepId first = PlanFile.read(next).plan().steps().get(0).id();

        Ending ending = shift.apply(next + " --supersede --until " + first);

        assertThat(ending.changes()).allMatch(change -> change.contains("stops drift"));
        assertThat(ending.output().lastIndexOf("inherited/"))
                .isPositive()
                .isLessThan(ending.output().indexOf(" " + first));
        shift.sandbox.sleep(Duration.ofMinutes(5));
        assertThat(UserValues.notServing(shift.sandbox)).isEmpty();
    }

    @Test
    void aStalePlanIsRefusedBeforeItReplacesTheUnfinishedOne() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path stale = shift.plan("stale", "--to 1.34");
        shift.scale("general", new Nodegroup.Scaling(1, 9, 2));
        Path running = shift.goDown();

        assertThat(shift.apply(stale + " --supersede").words()).contains("has minimum size 1 and maximum size 9");
        shift.cluster.restoreWith("upshift apply " + running + " --yes");
    }

    @Test
    void aNewPlanTakesOverTheHoldOnDriftAndDoesNotMistakeItForTheUsers() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        Path old = shift.plan("old", "--to 1.34");
        shift.apply(old + " --until 1.34/karpenter/burst/hold");

        Path next = shift.plan("next", "--to 1.35");
        Plan plan = PlanFile.read(next).plan();
        assertThat(plan.actions(ControllerChange.SetDriftHold.class))
                .hasSize(4)
                .allSatisfy(hold -> assertThat(hold.budgets()).containsExactly(NodePool.Budget.DEFAULT));
        assertThat(plan.findings()).extracting(each -> each.rule().text()).contains("temporary-change");
        List<String> nodes = karpenterNodes(shift);

        assertThat(shift.apply(next + " --supersede --until 1.34/nodegroup/general")
                        .changes())
                .anyMatch(change -> change.contains("stops drift"));
        assertThat(karpenterNodes(shift)).isEqualTo(nodes);
        assertThat(shift.apply(next.toString()).changes())
                .as("after the first stage")
                .isEmpty();
        shift.cluster.restoreWith("upshift apply " + next + " --yes");
    }

    @Test
    void aSavedSnapshotKnowsWhichValuesAreUpshiftsOwn() {
        Shift shift = new Shift(Shift.WITH_KARPENTER, folder);
        shift.goDown();
        Path file = folder.resolve("snapshot.json");
        shift.cluster.run("upshift snapshot --sandbox " + shift.box + " --save " + file);

        Snapshot asUsersSetIt = OwnValues.undoneIn(Documents.read(file, DocumentKind.SNAPSHOT, Snapshot.class));

        assertThat(asUsersSetIt.eks().nodegroup("general").orElseThrow().scaling())
                .isEqualTo(new Nodegroup.Scaling(1, 5, 2));
        assertThat(asUsersSetIt.kubernetes().workloads())
                .noneMatch(workload -> workload.ref().kind().equals("Deployment")
                        && workload.replicas().desired() == 0);
        assertThat(asUsersSetIt.kubernetes().nodes()).noneMatch(Node::cordoned);
        assertThat(asUsersSetIt.detailsOrUnknown().controllersOrNone().nodePools())
                .singleElement()
                .matches(pool -> !pool.launchesNothing());
        assertThat(asUsersSetIt.inventory().webhooks()).hasSize(1);
        assertThat(shift.cluster.run("upshift status --snapshot " + file).down())
                .isTrue();
    }

    @Test
    void aRehearsalGoesOnFromTheMiddleOfAnOutage() {
        Shift shift = new Shift(Shift.MANAGED, folder);
        Path plan = shift.goDown();
        Path file = folder.resolve("snapshot.json");
        shift.cluster.run("upshift snapshot --sandbox " + shift.box + " --save " + file);

        Ending rehearsed = shift.cluster.run("upshift rehearse " + plan + " --snapshot " + file);

        assertThat(rehearsed.exit()).as(rehearsed.output()).isZero();
    }

    private static List<String> karpenterNodes(Shift shift) {
        return shift.sandbox.ports().kube().nodes().stream()
                .filter(node -> node.compute() == Compute.KARPENTER)
                .map(Node::name)
                .toList();
    }
}
