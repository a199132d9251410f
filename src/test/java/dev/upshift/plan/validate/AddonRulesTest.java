package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.PlanSketch.hop;
import static dev.upshift.plan.validate.PlanSketch.roll;
import static dev.upshift.plan.validate.PlanSketch.update;
import static dev.upshift.plan.validate.Violation.Invariant.ADDON_FIT;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Version;
import dev.upshift.plan.Action;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddonRulesTest {
    private final PlanSketch bridged = PlanSketch.from("1.32")
            .addon("csi", "v1.0.0")
            .offer("csi", "v1.0.0", "1.31", "1.32")
            .offer("csi", "v1.1.0", "1.32", "1.33")
            .offer("csi", "v1.2.0", "1.33", "1.34");
    private final PlanSketch unbridged = PlanSketch.from("1.32")
            .group("general", "1.32")
            .addon("csi", "v1.0.0")
            .offer("csi", "v1.0.0", "1.32", "1.32")
            .offer("csi", "v2.0.0", "1.33", "1.33");
    private final PlanSketch cni = PlanSketch.from("1.32")
            .addonsOnly()
            .addon("vpc-cni", "v1.18.0")
            .offer("vpc-cni", "v1.18.0", "1.32", "1.32")
            .offer("vpc-cni", "v1.19.0", "1.32", "1.32")
            .offer("vpc-cni", "v1.20.0", "1.32", "1.32")
            .offer("vpc-cni", "v1.22.0", "1.32", "1.32");

    @Test
    void aBuildThatFitsBothSidesCarriesAnAddonOverAHop() {
        bridged.then("bridge", update("csi", "v1.1.0"))
                .then("hop", hop("1.33"))
                .verify()
                .isValid();
    }

    @Test
    void aHopMayNotPassOverSuchABuild() {
        bridged.then("hop", hop("1.33"))
                .then("fix", update("csi", "v1.2.0"))
                .verify()
                .breaks(ADDON_FIT, "hop", "such as v1.1.0");
    }

    @Test
    void aHopMayNotRaceTheUpdateThatPreparesForIt() {
        bridged.then("bridge", update("csi", "v1.1.0"))
                .beside("hop", hop("1.33"))
                .verify()
                .breaks(ADDON_FIT, "hop", "but found v1.0.0");
    }

    @Test
    void aBuildMustBeOfferedForTheVersionThatTheClusterHasThen() {
        bridged.then("early", update("csi", "v1.2.0"))
                .then("hop", hop("1.33"))
                .verify()
                .breaks(ADDON_FIT, "early", "an add-on version that EKS offers for 1.32");
    }

    @Test
    void aBuildThatEksDoesNotListIsRefused() {
        bridged.then("typo", update("csi", "v1.1.7")).verify().breaks(ADDON_FIT, "typo", "v1.1.7");
    }

    @Test
    void anAddonNeverMovesDown() {
        bridged.then("up", update("csi", "v1.1.0"))
                .then("down", update("csi", "v1.0.0"))
                .verify()
                .breaks(ADDON_FIT, "down", "a downgrade");
    }

    @Test
    void whereNoBuildFitsBothSidesTheAddonIsMendedAfterTheHop() {
        unbridged
                .then("hop", hop("1.33"))
                .then("fix", update("csi", "v2.0.0"))
                .then("roll", roll("general", "1.33"))
                .verify()
                .isValid();
    }

    @Test
    void nodesMayNotRollUntilItIsMended() {
        unbridged
                .then("hop", hop("1.33"))
                .then("fix", update("csi", "v2.0.0"))
                .beside("roll", roll("general", "1.33"))
                .verify()
                .breaks(ADDON_FIT, "roll", "an update to an add-on version for 1.33");
    }

    @Test
    void aStageMayNotEndUntilItIsMended() {
        unbridged
                .then("hop", hop("1.33"))
                .verify()
                .breaks(ADDON_FIT, "verify-1", "an update to an add-on version for 1.33");
    }

    @Test
    void theVpcCniStepsThroughEveryMinorThatIsOffered() {
        cni.then("a", update("vpc-cni", "v1.19.0"))
                .then("b", update("vpc-cni", "v1.20.0"))
                .then("c", update("vpc-cni", "v1.22.0"))
                .verify()
                .isValid();
    }

    @Test
    void theVpcCniMayNotSkipOne() {
        cni.then("leap", update("vpc-cni", "v1.20.0")).verify().breaks(ADDON_FIT, "leap", "through v1.19.0");
    }

    @Test
    void aSelfManagedAddonIsAdoptedOnceAndOnlyThenUpdated() {
        selfManagedCoreDns()
                .then("adopt", adopt())
                .then("update", update("coredns", "v1.12.0"))
                .verify()
                .isValid();
        selfManagedCoreDns()
                .then("update", update("coredns", "v1.12.0"))
                .verify()
                .breaks(ADDON_FIT, "update", "a self-managed one");
        selfManagedCoreDns()
                .then("adopt", adopt())
                .then("again", adopt())
                .verify()
                .breaks(ADDON_FIT, "again", "one that EKS manages");
    }

    @Test
    void anAddonOfUnknownVersionIsNotTakenToFit() {
        PlanSketch.from("1.32")
                .selfManaged("coredns", null)
                .then("hop", hop("1.33"))
                .verify()
                .breaks(ADDON_FIT, "hop", "an unknown version");
    }

    private static PlanSketch selfManagedCoreDns() {
        return PlanSketch.from("1.32")
                .addonsOnly()
                .selfManaged("coredns", "v1.11.0")
                .offer("coredns", "v1.11.0", "1.32", "1.32")
                .offer("coredns", "v1.12.0", "1.32", "1.32");
    }

    private static Action adopt() {
        return new Action.AdoptAddon(DefaultAddon.COREDNS, Version.parse("v1.11.0"), List.of(), List.of(), null);
    }
}
