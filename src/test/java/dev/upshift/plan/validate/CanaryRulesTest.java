package dev.upshift.plan.validate;

import static dev.upshift.plan.planner.node.CanaryScene.plan;
import static dev.upshift.plan.planner.node.CanaryScene.shop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.proof.fixture.Mutant;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Each case breaks a plan with a canary in one way. */
class CanaryRulesTest {
    private static final String UPDATE = "1.33/nodegroup/apps";
    private static final String CANARY = UPDATE + "/canary/";
    private static final Plan PLAN = plan(
            shop().with(WorkloadSpec.deployment("shop", "cache").replicas(2).emptyDir("data")),
            "1",
            new Consent(Consent.Kind.ALLOW_EVICTION, "shop/cache"));

    @Test
    void noStepOfTheTrialCanBeLeftOutOrRunEarly() {
        List<Mutant> mutants = Mutant.allOf(PLAN).stream()
                .filter(mutant -> mutant.description().contains(CANARY))
                .toList();

        assertThat(PlanValidator.violations(PLAN)).isEmpty();
        assertThat(mutants)
                .hasSizeGreaterThan(24)
                .filteredOn(mutant -> PlanValidator.violations(mutant.plan()).isEmpty())
                .extracting(Mutant::description)
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    canary/create    | like        | other | a temporary copy of that node group
    canary/create    | name        | apps  | a name that no node group has
    canary/promote   | canary      | other | a later step that accepts the canary
    canary/confirm   | nodegroup   | other | a later step that checks which workloads moved
    canary/delete    | like        | other | a later step that deletes the copy
    """)
    void thePartsMustBeAboutTheSameGroups(String step, String field, String value, String expected) {
        assertThat(violationsWith(json -> actionOf(json, UPDATE + "/" + step).put(field, value)))
                .contains(expected);
    }

    @Test
    void theUpdateMustInstallWhatWasTried() {
        assertThat(violationsWith(
                        json -> actionOf(json, UPDATE).withObject("/image").put("release", "1.33.0-20200101")))
                .contains("the image that it tried");
        assertThat(violationsWith(json -> Stream.of("create", "delete")
                        .forEach(step -> actionOf(json, CANARY + step).put("version", "1.32"))))
                .contains("a later update of the node group to 1.32");
    }

    @Test
    void theUpdateMustWaitForTheAcceptance() {
        assertThat(violationsWith(json -> {
                    stepOf(json, UPDATE).putArray("needs").add(CANARY + "uncordon");
                    stepOf(json, CANARY + "move-back").withArray("needs").add(CANARY + "promote");
                }))
                .contains("the update after its acceptance");
    }

    @Test
    void nothingRunsBesideIt() {
        assertThat(violationsWith(json -> {
                    stepOf(json, "1.33/addon/kube-proxy").putArray("needs").add(UPDATE);
                    stepOf(json, "1.33/verify").withArray("needs").add(CANARY + "release-nodes");
                }))
                .contains("that it can run beside it");
    }

    @Test
    void lossesNeedTheirFlagAndAreTheSameInBothDirections() {
        assertThat(violationsWith(json -> json.putArray("consents"))).contains("--allow-eviction shop/cache");
        assertThat(violationsWith(json -> actionOf(json, CANARY + "move-back").putArray("losses")))
                .contains("moves the pods back");
    }

    private static String violationsWith(Consumer<ObjectNode> edit) {
        ObjectNode json = Json.MAPPER.valueToTree(PLAN);
        edit.accept(json);
        return PlanValidator.violations(Json.MAPPER.treeToValue(json, Plan.class))
                .toString();
    }

    private static ObjectNode actionOf(ObjectNode plan, String id) {
        return stepOf(plan, id).withObject("/action");
    }

    private static ObjectNode stepOf(ObjectNode plan, String id) {
        return (ObjectNode) plan.path("steps")
                .valueStream()
                .filter(step -> step.path("id").asString().equals(id))
                .findFirst()
                .orElseThrow();
    }
}
