package dev.upshift.check.terraform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.check.Scene;
import dev.upshift.model.Finding;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.terraform.PlanReader;
import dev.upshift.terraform.Plans;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A Terraform plan must make the change that its step describes. */
class StepScopeTest {
    private static final StepScope UPGRADE =
            new StepScope(Plans.CLUSTER, Map.of(Attribute.VERSION, "1.33"), false, List.of(), Map.of());

    @Test
    void aPlanThatLeavesTheResourceAloneMissesTheStep() throws IOException {
        assertThat(check(Plans.noOp())).singleElement().satisfies(finding -> {
            assertThat(finding.rule().text()).isEqualTo("tf-misses-step");
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.summary()).contains("does not change " + Plans.CLUSTER);
        });
    }

    @Test
    void soDoesAPlanThatSetsAnotherVersion() throws IOException {
        assertThat(check(onlyTheClusterTo("1.34"))).singleElement().satisfies(finding -> {
            assertThat(finding.rule().text()).isEqualTo("tf-misses-step");
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.summary()).contains("would be 1.34, not 1.33");
        });
    }

    @Test
    void aPlanThatSetsTheVersionOfTheStepPasses() throws IOException {
        assertThat(check(onlyTheClusterTo("1.33"))).isEmpty();
    }

    @Test
    void aPlanThatDoesMoreExceedsTheStepButDoesNotMissIt() throws IOException {
        assertThat(Scene.verdicts(check(Plans.upgrade()))).containsExactly("blocker tf-exceeds-step");
    }

    @Test
    void mayChangeCoversAnAddonButNotANodegroupUpdate() throws IOException {
        StepScope lenient =
                new StepScope(Plans.CLUSTER, UPGRADE.wanted(), false, List.of(Plans.GROUP, Plans.PROXY), Map.of());

        assertThat(lenient.check(read(Plans.upgrade())))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .startsWith(Plans.GROUP + " would replace its nodes");
    }

    private static Plans onlyTheClusterTo(String version) {
        return Plans.noOp().version(Plans.CLUSTER, "1.32", version);
    }

    private static List<Finding> check(Plans plan) throws IOException {
        return UPGRADE.check(read(plan)).toList();
    }

    private static TerraformPlan read(Plans plan) throws IOException {
        byte[] json = plan.toString().getBytes(StandardCharsets.UTF_8);
        return new PlanReader("plan.json").plan(new ByteArrayInputStream(json));
    }
}
