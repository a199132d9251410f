package dev.upshift.proof.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Where a plan has its soaks. */
class SoakPlansTest {
    private static final String SOAK = "health: {soak: 10m}\n";

    @TempDir
    private Path folder;

    @Test
    void everyNodeGroupWithNodesIsSoakedAndTheEstimatesCountIt() {
        ClusterSpec spec = SoakTest.twoGroups()
                .with(GroupSpec.named("empty").nodes(0))
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker"));
        Plan plain = plan(spec, "");
        Plan soaking = plan(spec, SOAK);

        assertThat(soaked(soaking)).containsExactly("[Nodegroup a]", "[Nodegroup b]");
        assertThat(plan(spec, "health: {soak: 0}").steps()).isEqualTo(plain.steps());
        assertThat(IntStream.range(0, 3)
                        .mapToObj(index -> soaking.costs()
                                .get(index)
                                .time()
                                .minus(plain.costs().get(index).time())
                                .toMinutes()))
                .as("lockstep, skew and offline")
                .containsExactly(20L, 20L, 0L);
    }

    @Test
    void nodeGroupsThatAreUpdatedAtOnceShareASoak() {
        Plan plan = plan(SoakTest.twoGroups().with(GroupSpec.named("c")), SOAK + "limits: {nodegroups: 2}");

        assertThat(soaked(plan)).containsExactly("[Nodegroup a, Nodegroup b]", "[Nodegroup c]");
    }

    @Test
    void aManualUpdateIsSoakedAfterTheUserHasMadeIt() {
        Settings settings = SoakTest.settings(folder, SOAK + "owners: [{object: Nodegroup/a, owner: terraform}]");
        Trial trial = Trial.of(SoakTest.twoGroups(), "1.36", settings, folder);

        assertThat(soaked(trial.saved().plan())).containsExactly("[Nodegroup b]", "[Nodegroup a]");
        trial.finish();
        assertThat(trial.messages(RunEvent.Type.PROGRESS))
                .anyMatch(message -> message.startsWith("Watching the applications"));
    }

    @Test
    void aReplacementIsSoakedInItsOwnStage() {
        ClusterSpec spec =
                ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("old").amiType("AL2_x86_64"));
        PlanOptions options = new PlanOptions(Set.of(), Set.of(), PlanOptions.TestNodes.NONE, Set.of("old"))
                .soaking(Duration.ofMinutes(1));

        Plan plan = Trial.of(Sandbox.of(spec), "1.33", Strategy.LOCKSTEP, options, folder)
                .saved()
                .plan();

        assertThat(plan.steps())
                .filteredOn(step -> step.action() instanceof Action.Soak)
                .extracting(step -> step.stage().toString())
                .containsExactly("replace-old", "1.33");
    }

    @Test
    void theValidatorRefusesAnUpdateThatCanRunDuringASoak() {
        Plan plan = plan(SoakTest.twoGroups(), SOAK);
        List<Step> steps = plan.steps().stream()
                .map(step -> step.id().text().equals("1.36/nodegroup/b")
                        ? step.needing(List.of(new StepId("1.36/nodegroup/a")))
                        : step)
                .toList();

        assertThat(PlanValidator.violations(withSteps(plan, steps)).toString()).contains("that it can run during it");
    }

    @Test
    void theValidatorRefusesASoakInAnOutage() {
        Plan plan = Trial.plan(Sandbox.of(SoakTest.twoGroups()).ports(), "1.36", Strategy.OFFLINE, Settings.DEFAULTS);
        Action soak = new Action.Soak(List.of(), Duration.ofMinutes(1));
        List<Step> steps = plan.steps().stream()
                .map(step -> step.action() instanceof Action.Verify ? step.with(soak) : step)
                .toList();

        assertThat(PlanValidator.violations(withSteps(plan, steps)).toString()).contains("no soak");
    }

    @Test
    void aSoakOfMoreThanAWeekIsRefusedWithItsLine() {
        assertThatThrownBy(() -> SoakTest.settings(folder, "health:\n  soak: 200h"))
                .hasMessageContainingAll("2", "at most 168h");
    }

    private static Plan withSteps(Plan plan, List<Step> steps) {
        ObjectNode json = Json.MAPPER.valueToTree(plan);
        json.set("steps", Json.MAPPER.valueToTree(steps));
        return Json.MAPPER.treeToValue(json, Plan.class);
    }

    private Plan plan(ClusterSpec spec, String settings) {
        return Trial.plan(Sandbox.of(spec).ports(), "1.36", SoakTest.settings(folder, settings));
    }

    private static Stream<String> soaked(Plan plan) {
        return plan.actions(Action.Soak.class).map(soak -> soak.subjects().toString());
    }
}
