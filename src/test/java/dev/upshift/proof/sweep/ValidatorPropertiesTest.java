package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.plan.Plan;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.plan.validate.Violation;
import dev.upshift.proof.fixture.EveryOrder;
import dev.upshift.proof.fixture.GeneratedCluster;
import dev.upshift.proof.fixture.GeneratedClusters;
import dev.upshift.proof.fixture.Mutant;
import dev.upshift.proof.fixture.Setup;
import dev.upshift.sandbox.Sandbox;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;

@Tag("slow")
class ValidatorPropertiesTest {
    @Provide
    Arbitrary<GeneratedCluster> scenarios() {
        return GeneratedClusters.all();
    }

    @Property(seed = "1", tries = 200)
    void everyPlanIsValidAndHarmlessInEveryOrder(@ForAll("scenarios") GeneratedCluster scenario) {
        Plan plan = planFor(scenario);

        assertThat(PlanValidator.violations(plan)).isEmpty();
        assertThat(EveryOrder.harmIn(plan)).isEmpty();
    }

    /**
     * Not every slip does harm: two groups may well roll in either order. So the oracle says which do. The validator
     * may also refuse a harmless mutant for its shape, but must not blame versions that are right.
     */
    @Property(seed = "2", tries = 25, shrinking = ShrinkingMode.OFF)
    void theValidatorRejectsEveryMutantThatDoesHarmAndBlamesNoVersionWrongly(
            @ForAll("scenarios") GeneratedCluster scenario) {
        for (Mutant mutant : Mutant.allOf(planFor(scenario))) {
            Optional<String> harm = EveryOrder.harmIn(mutant.plan());
            List<Violation> violations = PlanValidator.violations(mutant.plan());

            if (harm.isPresent()) {
                assertThat(violations).as("%s, where %s", mutant, harm.get()).isNotEmpty();
            } else {
                assertThat(violations)
                        .as("the harmless %s", mutant)
                        .allMatch(violation -> violation.invariant() == Violation.Invariant.STRUCTURE);
            }
            Statistics.collect(
                    mutant.slip(), harm.isPresent() ? "harmful" : violations.isEmpty() ? "accepted" : "misshapen");
        }
        Statistics.coverage(coverage -> {
            for (Mutant.Slip slip : Mutant.Slip.values()) {
                coverage.check(slip, "harmful").count(count -> count >= 100);
                coverage.check(slip, "accepted").count(count -> count >= 10);
            }
        });
    }

    private static Plan planFor(GeneratedCluster scenario) {
        Setup setup = new Setup(scenario);
        return setup.plan(Sandbox.of(setup.spec()).ports());
    }
}
