package dev.upshift.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.formats.SamplePlans;
import dev.upshift.model.Digests;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.CanonicalJson;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class PlanFileTest {
    private static final SavedPlan SAVED = PlanFile.seal(SamplePlans.everything());

    @TempDir
    Path folder;

    @Test
    void aSavedPlanReadsBackEqual() {
        Path file = folder.resolve("plan.json");

        PlanFile.write(file, SAVED);

        assertThat(PlanFile.read(file)).isEqualTo(SAVED);
        assertThat(file).hasContent(PlanFile.format(SAVED));
        assertThat(PlanFile.reformat(file)).isEqualTo(PlanFile.format(SAVED));
    }

    @Test
    void theDigestSurvivesSortedKeysAndOtherWhiteSpace() throws IOException {
        assertThat(read(CanonicalJson.of(document()))).isEqualTo(SAVED);
    }

    @Test
    void aPlanFromBeforeAFieldWasAddedKeepsItsDigest() throws IOException {
        ObjectNode older = document().put("toolVersion", "0.0.1");
        older.remove("costs");

        SavedPlan read = read(resealed(older));

        assertThat(read.digest()).isEqualTo(older.get("digest").asString());
        assertThat(read.plan().costs()).isEmpty();
    }

    @Test
    void anyEditIsRefused() {
        ObjectNode stepDropped = document();
        stepDropped.withArrayProperty("steps").remove(1);

        assertRefused(stepDropped.toString(), Reason.PLAN_EDITED, "was changed");
        assertRefused(document().put("to", "1.34").toString(), Reason.PLAN_EDITED, "was changed");
        assertRefused(document().put("note", "approved").toString(), Reason.PLAN_EDITED, "was changed");
        assertRefused(document().without("digest").toString(), Reason.PLAN_EDITED, "was changed");
    }

    @Test
    void anIntactPlanThatAsksForMoreThanThisReleaseKnowsIsNotHalfFollowed() {
        ObjectNode newAction = document();
        newAction.withObject("/steps/0/action").put("type", "drain-node");
        ObjectNode newField = document();
        newField.withObject("/steps/2/action").put("window", "night");

        assertRefused(resealed(newAction), Reason.NEWER_FORMAT, "unknown type \"drain-node\"");
        assertRefused(resealed(newField), Reason.NEWER_FORMAT, "steps[2].action.window");
    }

    private void assertRefused(String text, Reason reason, String message) {
        assertThatThrownBy(() -> read(text))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().reason()).isEqualTo(reason));
    }

    private static ObjectNode document() {
        return (ObjectNode) Json.MAPPER.readTree(PlanFile.format(SAVED));
    }

    private static String resealed(ObjectNode document) {
        document.remove("digest");
        return document.put("digest", Digests.sha256(CanonicalJson.of(document)))
                .toString();
    }

    private SavedPlan read(String text) throws IOException {
        return PlanFile.read(Files.writeString(folder.resolve("plan.json"), text));
    }
}
