package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.PlanSketch.handoff;
import static dev.upshift.plan.validate.PlanSketch.hop;
import static dev.upshift.plan.validate.PlanSketch.roll;
import static dev.upshift.plan.validate.PlanSketch.update;
import static dev.upshift.plan.validate.Violation.Invariant.SKEW;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkewRulesTest {
    @Test
    void nodesMayFallThreeMinorsBehindAndCatchUpInOneRoll() {
        PlanSketch.from("1.31")
                .group("general", "1.31")
                .then("a", hop("1.32"))
                .verify()
                .then("b", hop("1.33"))
                .verify()
                .then("c", hop("1.34"))
                .then("roll", roll("general", "1.34"))
                .verify()
                .isValid();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.31", "1.32", "1.34"})
    void aHopGoesToTheNextMinorAndNowhereElse(String version) {
        PlanSketch.from("1.32")
                .then("hop", hop(version))
                .verify()
                .breaks(SKEW, "hop", "a control plane upgrade from 1.32 to 1.33");
    }

    static Stream<NodeSet> everyKindOfNode() {
        return Stream.of(
                NodeSet.nodegroup("general"),
                NodeSet.fargate(ObjectRef.of("Deployment", "jobs", "worker")),
                NodeSet.karpenterPool("default"),
                NodeSet.all(Compute.AUTO_MODE),
                NodeSet.all(Compute.HYBRID),
                NodeSet.all(Compute.SELF_MANAGED));
    }

    @ParameterizedTest
    @MethodSource("everyKindOfNode")
    void aHopMayLeaveNoKindOfNodeFourMinorsBehind(NodeSet nodes) {
        PlanSketch.from("1.33")
                .nodes(nodes, "1.30")
                .then("hop", hop("1.34"))
                .then("move", handoff(nodes, "1.34"))
                .verify()
                .breaks(SKEW, "hop", "at most 3 minor versions behind 1.34");
    }

    @Test
    void nodesThatAlreadyLagTooFarMayBeCaughtUpFirst() {
        PlanSketch.from("1.34")
                .group("old", "1.30")
                .then("catch-up", roll("old", "1.34"))
                .then("hop", hop("1.35"))
                .then("roll", roll("old", "1.35"))
                .verify()
                .isValid();
    }

    @Test
    void aCatchUpThatMayStillRunDoesNotCount() {
        PlanSketch.from("1.33")
                .group("old", "1.30")
                .then("catch-up", roll("old", "1.33"))
                .beside("hop", hop("1.34"))
                .then("roll", roll("old", "1.34"))
                .verify()
                .breaks(SKEW, "hop", "but found 1.30");
    }

    @Test
    void aRollMayNotRaceTheHopThatItFollows() {
        PlanSketch.from("1.32")
                .group("general", "1.32")
                .then("hop", hop("1.33"))
                .beside("roll", roll("general", "1.33"))
                .verify()
                .breaks(SKEW, "roll", "it may be at 1.32");
    }

    @Test
    void nodesMayNotMoveDown() {
        PlanSketch.from("1.32")
                .group("ahead", "1.33")
                .then("roll", roll("ahead", "1.32"))
                .verify()
                .breaks(SKEW, "roll", "a downgrade to 1.32");
    }

    @Test
    void kubeProxyFollowsTheControlPlane() {
        withKubeProxy("v1.32.0")
                .then("hop", hop("1.33"))
                .then("proxy", update("kube-proxy", "v1.33.0"))
                .verify()
                .isValid();
    }

    @Test
    void kubeProxyMayNotLeadEvenIfEksOffersTheBuild() {
        withKubeProxy("v1.32.0")
                .then("proxy", update("kube-proxy", "v1.33.0"))
                .then("hop", hop("1.33"))
                .verify()
                .breaks(SKEW, "proxy", "nothing newer than the control plane's 1.32");
    }

    @Test
    void aHopMayNotLeaveKubeProxyFourMinorsBehind() {
        withKubeProxy("v1.29.0")
                .then("hop", hop("1.33"))
                .then("proxy", update("kube-proxy", "v1.33.0"))
                .verify()
                .breaks(SKEW, "hop", "kube-proxy");
    }

    private static PlanSketch withKubeProxy(String installed) {
        return PlanSketch.from("1.32")
                .addon("kube-proxy", installed)
                .offer("kube-proxy", "v1.29.0", "1.29", "1.33")
                .offer("kube-proxy", "v1.32.0", "1.32", "1.33")
                .offer("kube-proxy", "v1.33.0", "1.32", "1.33");
    }
}
