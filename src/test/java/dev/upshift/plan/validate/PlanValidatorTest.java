package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.PlanSketch.hop;
import static dev.upshift.plan.validate.PlanSketch.kube;
import static dev.upshift.plan.validate.PlanSketch.roll;
import static dev.upshift.plan.validate.Violation.Invariant.STRUCTURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanValidatorTest {
    private static final Nodegroup.Template TEMPLATE = new Nodegroup.Template("lt-1", 1);
    private static final Action WIDEN =
            new Action.SetUpdateConfig("general", new UpdateConfig(3, null, UpdateConfig.Strategy.DEFAULT));
    private static final Action RESTORE = new Action.SetUpdateConfig("general", UpdateConfig.EKS_DEFAULT);

    private final PlanSketch empty = PlanSketch.from("1.32");
    private final PlanSketch lagging = PlanSketch.from("1.32").group("general", "1.31");

    @Test
    void stepIdsAreUnique() {
        empty.then("hop", hop("1.33")).then("hop", hop("1.34")).breaks(STRUCTURE, "hop", "several");
    }

    @Test
    void aStepNeedsOnlyStepsOfThePlan() {
        empty.needing("hop", hop("1.33"), "ghost").verify().breaks(STRUCTURE, "hop", "none with that id");
    }

    @Test
    void aCycleIsRefused() {
        empty.needing("a", hop("1.33"), "b").needing("b", hop("1.34"), "a").breaks(STRUCTURE, "a", "a cycle");
    }

    @Test
    void stepsThatWriteOneThingAreOrdered() {
        empty.then("a", hop("1.33")).beside("b", hop("1.34")).breaks(STRUCTURE, "b", "no order between this and a");
    }

    @Test
    void aStepChangesOnlyWhatTheClusterHas() {
        empty.then("roll", roll("ghost", "1.32")).verify().breaks(STRUCTURE, "roll", "no such thing");
    }

    @Test
    void aStageHasOneHop() {
        empty.then("a", hop("1.33"))
                .then("b", hop("1.34"))
                .verify()
                .breaks(STRUCTURE, "b", "at most one control plane upgrade");
    }

    @Test
    void aStageHasAVerification() {
        empty.then("hop", hop("1.33")).breaks(STRUCTURE, null, "one verification");
    }

    @Test
    void aVerificationWaitsForItsStage() {
        empty.then("hop", hop("1.33"))
                .beside("verify", new Action.Verify(List.of()))
                .breaks(STRUCTURE, "verify", "wait for hop");
    }

    @Test
    void aStageWaitsForTheOneBefore() {
        empty.then("a", hop("1.33"))
                .verify()
                .needing("b", hop("1.34"), "a")
                .verify()
                .breaks(STRUCTURE, "b", "wait for verify-1");
    }

    @Test
    void hooksStandAtTheEndsOfTheirStage() {
        Action before = hook(Hook.Moment.BEFORE_STAGE);
        Action after = hook(Hook.Moment.AFTER_STAGE);
        Action verify = new Action.Verify(List.of(new Goal.ControlPlaneAt(kube("1.33"))));

        empty.then("before", before)
                .then("hop", hop("1.33"))
                .then("verify", verify)
                .then("after", after)
                .isValid();
        PlanSketch racing = PlanSketch.from("1.32")
                .then("before", before)
                .beside("hop", hop("1.33"))
                .then("verify", verify)
                .beside("after", after);
        racing.breaks(STRUCTURE, "hop", "wait for before");
        racing.breaks(STRUCTURE, "after", "wait for verify");
    }

    @Test
    void aVerificationAsksForExactlyWhatTheStepsAchieve() {
        empty.then("hop", hop("1.33"))
                .then("verify", new Action.Verify(List.of(new Goal.ControlPlaneAt(kube("1.34")))));

        empty.breaks(STRUCTURE, "verify", "steps that achieve the control plane at 1.34");
        empty.breaks(STRUCTURE, "verify", "the goal the control plane at 1.33");
    }

    @Test
    void aPlanEndsWhereItSays() {
        empty.then("hop", hop("1.33")).verify().claimingToEndAt("1.34").breaks(STRUCTURE, null, "to end at 1.34");
    }

    @Test
    void anUpgradeEndsWithEveryNodeLevel() {
        lagging.then("hop", hop("1.33")).verify().breaks(STRUCTURE, null, "to end at the control plane's version 1.33");
    }

    @Test
    void anAddonPlanLeavesNodesAndTheControlPlaneAlone() {
        lagging.addonsOnly().isValid();
        lagging.then("hop", hop("1.33"))
                .verify()
                .breaks(STRUCTURE, null, "no control plane upgrade outside an upgrade");
    }

    @Test
    void aBracketOpensBeforeItsRollAndRestoresAfterIt() {
        bracketed(RESTORE).bracket("open", "roll", "close").isValid();
    }

    @Test
    void aBracketRestoresWhatTheGroupHad() {
        bracketed(WIDEN).bracket("open", "roll", "close").breaks(STRUCTURE, "close", "a step that restores");
    }

    @Test
    void aTemporaryChangeOutsideABracketIsRefused() {
        bracketed(RESTORE).breaks(STRUCTURE, "open", "a pair of steps");
    }

    @Test
    void aBracketHasBothEnds() {
        lagging.then("open", WIDEN)
                .then("roll", roll("general", "1.32"))
                .verify()
                .bracket("open", "roll", "close")
                .breaks(STRUCTURE, "open", "a later step that undoes this one, but found close");
    }

    @Test
    void aTemporaryChangeBeginsWithAStepThatMakesOne() {
        bracketed(RESTORE).bracket("roll", "roll", "close").breaks(STRUCTURE, "roll", "to make a temporary change");
    }

    @Test
    void aNodeGroupUpdateUnderATemporarySettingOfItsGroupIsAmongTheStepsThatNeedIt() {
        lagging.group("other", "1.31")
                .then("open", WIDEN)
                .then("roll", roll("general", "1.32"))
                .then("other", roll("other", "1.32"))
                .then("close", RESTORE)
                .verify()
                .bracket("open", "other", "close")
                .breaks(STRUCTURE, "open", "roll among the steps that need it");
    }

    @Test
    void onlyAnOfflinePlanScalesANodeGroupToZero() {
        lagging.then("down", new Action.ScaleNodegroup("general", new Nodegroup.Scaling(0, 4, 0), List.of(), 0))
                .verify()
                .breaks(Violation.Invariant.CONSENT, "down", "--strategy offline");
    }

    @Test
    void aBracketDoesNotCloseBeforeOrDuringItsBody() {
        lagging.then("open", WIDEN)
                .then("close", RESTORE)
                .beside("roll", roll("general", "1.32"))
                .verify()
                .bracket("open", "roll", "close");

        lagging.breaks(STRUCTURE, "open", "between this step and close");
        lagging.breaks(STRUCTURE, "roll", "one change at a time");
    }

    @Test
    void amazonLinux2EndsAt132() {
        empty.group("old", "1.31", new AmiType("AL2_x86_64"), null)
                .then("last", roll("old", "1.32"))
                .verify()
                .isValid();
        empty.then("hop", hop("1.33"))
                .then("roll", roll("old", "1.33"))
                .verify()
                .breaks(STRUCTURE, "roll", "Amazon Linux 2");
    }

    @Test
    void aCustomGroupRollsToACustomImageOfItsOwnTemplate() {
        rollCustom(new NodeImage.CustomAmi("ami-1", TEMPLATE)).isValid();
        rollCustom(new NodeImage.EksRelease(null, null)).breaks(STRUCTURE, "roll", "one of EKS's releases");
        rollCustom(new NodeImage.CustomTemplate(new Nodegroup.Template("lt-2", 2)))
                .breaks(STRUCTURE, "roll", "launch template lt-1");
    }

    @Test
    void aReleaseIsOfTheVersionThatTheRollNames() {
        lagging.then("roll", roll("general", "1.32", new NodeImage.EksRelease("1.31.9-20261026", null)))
                .verify()
                .breaks(STRUCTURE, "roll", "a release of 1.32");
    }

    @Test
    void onlyAutoModeNodesAreWaitedFor() {
        lagging.then("wait", new Action.AwaitNodes(NodeSet.nodegroup("general"), kube("1.32")))
                .verify()
                .breaks(STRUCTURE, "wait", "only for Auto Mode");
    }

    @Test
    void aThousandUnorderedStepsAreJudgedWithoutTryingTheirOrders() {
        empty.then("hop", hop("1.33")).group("first", "1.32").then("roll", roll("first", "1.33"));
        IntStream.range(0, 1000).forEach(n -> empty.group("g" + n, "1.32").beside("roll-" + n, roll("g" + n, "1.33")));

        empty.verify().isValid();
    }

    @Test
    void aRefusalNamesTheFirstTenFaultsAndCountsTheRest() {
        IntStream.range(0, 12).forEach(n -> empty.group("g" + n, "1.32"));
        Plan plan = empty.then("hop", hop("1.33")).verify().plan();

        UpshiftException refusal = catchThrowableOfType(UpshiftException.class, () -> PlanValidator.requireValid(plan));

        assertThat(refusal.problem().reason()).isEqualTo(Reason.UNSAFE_PLAN);
        assertThat(refusal).hasMessageContainingAll("upgrade shop from 1.32 to 1.33", "node group g9", "and 2 more");
    }

    private PlanSketch bracketed(Action close) {
        return lagging.then("open", WIDEN)
                .then("roll", roll("general", "1.32"))
                .then("close", close)
                .verify();
    }

    private static PlanSketch rollCustom(NodeImage image) {
        return PlanSketch.from("1.32")
                .group("custom", "1.31", AmiType.CUSTOM, TEMPLATE)
                .then("roll", roll("custom", "1.32", image))
                .verify();
    }

    private static Action hook(Hook.Moment moment) {
        return new Action.RunHook(new Hook("notify", moment, List.of("true"), Duration.ofMinutes(5)));
    }
}
