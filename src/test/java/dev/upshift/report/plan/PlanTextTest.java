package dev.upshift.report.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.formats.SamplePlans;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.layout.Wrapper;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTextTest {
    private static final SavedPlan SAVED = PlanFile.seal(SamplePlans.everything());

    @Test
    void theSummaryHoldsAllThatConsentCovers() {
        assertThat(PlanText.summary(SAVED, TextStyle.PLAIN))
                .startsWith("Plan: upgrade shop from 1.32 to 1.33\n")
                .contains(SAVED.digest(), "1.32 -> 1.33", "--force-nodegroup gpu", "has one replica")
                .contains("servicequotas:GetServiceQuota", "the self-managed nodes at 1.33")
                .contains("Why not skew: no image is named for gpu.")
                .containsPattern("lockstep +12 +6 +2h30m +<- this plan")
                .containsPattern("smoke +verify +true")
                .doesNotContain("aws eks");
    }

    @Test
    void theFullTextGivesEveryStepWithItsReasonAndTheRightKubectl() {
        String text = PlanText.full(SAVED, Detail.BRIEF, TextStyle.PLAIN);

        assertThat(text).startsWith(PlanText.summary(SAVED, TextStyle.PLAIN)).contains("kubectl 1.32 or 1.33");
        assertThat(SAVED.plan().steps())
                .allSatisfy(step ->
                        assertThat(text).contains(step.id().text(), step.why(), ActionTitles.of(step.action())));
        assertThat(text)
                .contains("Disrupts  Pods are evicted.", "A rollback to 1.31 ends here.", "Undone by 1.33/narrow");
    }

    @Test
    void onlyAWordThatCannotBeBrokenPassesTheMargin() {
        assertThat(PlanText.full(SAVED, Detail.BRIEF, TextStyle.PLAIN).lines())
                .filteredOn(line -> line.length() > Wrapper.WIDTH)
                .allMatch(line -> line.strip().matches("--configuration-values '.*|--update-config \\S+ \\\\"));
    }

    @Test
    void colourChangesNothingButColour() {
        String coloured = PlanText.full(SAVED, Detail.BRIEF, TextStyle.COLOUR);

        assertThat(coloured).contains("\033[");
        assertThat(coloured.replaceAll("\\e\\[[0-9;]*m", ""))
                .isEqualTo(PlanText.full(SAVED, Detail.BRIEF, TextStyle.PLAIN));
    }

    @Test
    void aPlanWithoutStepsSaysSo() {
        assertThat(PlanText.full(PlanFile.seal(SamplePlans.with(List.of())), Detail.BRIEF, TextStyle.PLAIN))
                .contains("nothing to change")
                .doesNotContain("STAGE", "aws eks");
    }
}
