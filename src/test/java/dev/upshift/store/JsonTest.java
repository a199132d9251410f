package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void actionsCarryTheirTypeAndLeaveOutWhatDoesNotApply() {
        Action hop = new Action.UpgradeControlPlane(KubeVersion.parse("1.30"), false);

        String json = Json.MAPPER.writeValueAsString(hop);

        assertThat(json).isEqualTo("{\"type\":\"upgrade-control-plane\",\"to\":\"1.30\"}");
        assertThat(Json.MAPPER.readValue(json, Action.class)).isEqualTo(hop);
    }

    @Test
    void enumsAreKebabCaseAndDurationsAreReadableEvenInMaps() {
        RunSettings settings = new RunSettings(
                Map.of(), Map.of(Timeout.AUTO_MODE, Duration.ofMinutes(90)), List.of(), List.of(), List.of());

        String json = Json.MAPPER.writeValueAsString(settings);

        assertThat(json).contains("{\"auto-mode\":\"1h30m\"}");
        assertThat(Json.MAPPER.readValue(json, RunSettings.class)).isEqualTo(settings);
    }

    @Test
    void aMissingListIsEmptyAndAMissingRequiredFieldIsAnError() {
        assertThat(Json.MAPPER
                        .readValue("{\"code\":\"a\",\"message\":\"b\"}", Issue.class)
                        .resourceIds())
                .isEmpty();
        assertThatThrownBy(() -> Json.MAPPER.readValue("{\"code\":\"a\"}", Issue.class))
                .hasMessageContaining("message");
    }

    @Test
    void valueTypesSurviveARoundTrip() {
        AddonInstall install = new AddonInstall(
                DefaultAddon.VPC_CNI,
                new Image("cni:v1.2.3"),
                Owner.ARGO_CD,
                null,
                List.of(new AddonSetting("env.A", Json.MAPPER.valueToTree("1"))));

        assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(install), AddonInstall.class))
                .isEqualTo(install);
    }

    @Test
    void aDocumentStartsWithItsEnvelopeAndShowsNoDerivedProperties() {
        Update update = new Update(
                "u",
                UpdateSubject.CLUSTER,
                Update.Type.OTHER,
                Update.State.IN_PROGRESS,
                Update.Params.NONE,
                Instant.EPOCH,
                List.of());

        assertThat(Documents.formatLine(DocumentKind.EVENT, update))
                .startsWith("{\"kind\":\"event\",\"formatVersion\":1,\"toolVersion\":")
                .contains("\"id\":\"u\"", "\"state\":\"in-progress\"", "\"createdAt\":\"1970-01-01T00:00:00Z\"")
                .doesNotContain("running");
    }
}
