package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.PlanSketch.kube;
import static dev.upshift.plan.validate.Violation.Invariant.CONSENT;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConsentRulesTest {
    private static final ObjectRef WORKER = ObjectRef.of("Deployment", "jobs", "worker");

    static Stream<Arguments> risks() {
        Action forcedRoll =
                new Action.RollNodegroup("general", kube("1.32"), new NodeImage.EksRelease(null, null), true);
        Action lossyAdoption = new Action.AdoptAddon(
                DefaultAddon.VPC_CNI, Version.parse("v1.19.0"), List.of(), List.of("env.ODD"), null);
        return Stream.of(
                Arguments.of(
                        Consent.Kind.FORCE_INSIGHTS,
                        "1.33",
                        PlanSketch.from("1.32").then("risk", new Action.UpgradeControlPlane(kube("1.33"), true))),
                Arguments.of(
                        Consent.Kind.FORCE_NODEGROUP,
                        "general",
                        PlanSketch.from("1.32").group("general", "1.31").then("risk", forcedRoll)),
                Arguments.of(
                        Consent.Kind.ACCEPT_LOSS,
                        "vpc-cni:env.ODD",
                        PlanSketch.from("1.32")
                                .selfManaged("vpc-cni", "v1.19.0")
                                .offer("vpc-cni", "v1.19.0", "1.32", "1.32")
                                .then("risk", lossyAdoption)),
                Arguments.of(Consent.Kind.ALLOW_RESTART, "jobs/worker", restart(Origin.Hazard.DELETES_EMPTY_DIR)),
                Arguments.of(Consent.Kind.ALLOW_RESTART, "jobs/worker", restart(Origin.Hazard.EXCEEDS_BUDGET)));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("risks")
    void aRiskNeedsTheConsentThatNamesItAndNoOtherWillDo(Consent.Kind kind, String name, PlanSketch draft) {
        draft.verify().consent(kind, "something-else");
        draft.breaks(CONSENT, "risk", new Consent(kind, name).toString());

        draft.consent(kind, name).isValid();
    }

    @Test
    void aHarmlessRestartNeedsNone() {
        restart().verify().isValid();
    }

    private static PlanSketch restart(Origin.Hazard... hazards) {
        return PlanSketch.from("1.32")
                .nodes(NodeSet.fargate(WORKER), "1.31", hazards)
                .then("risk", new Action.RestartWorkload(WORKER, kube("1.32")));
    }
}
