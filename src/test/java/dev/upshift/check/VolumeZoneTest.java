package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.check.doctor.Doctor;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.snapshot.Symptoms;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the doctor says about a pending pod whose volume is tied to a zone. */
class VolumeZoneTest {
    private static final Symptoms NONE = new Symptoms(List.of(), List.of(), List.of(), null, List.of(), List.of());
    private static final ObjectRef CLAIM = ObjectRef.of("PersistentVolumeClaim", "app", "data");

    @Test
    void aVolumeInAZoneWithoutNodesIsTheCause() {
        assertThat(diagnose(pendingWithVolumeIn(ClusterSpec.zone(1))))
                .extracting(each -> each.rule().text(), Finding::object, Finding::blocks)
                .containsExactly(tuple("volume-zone-empty", CLAIM, true));
    }

    @ParameterizedTest
    @CsvSource({"/cordoned, true", "/ready, false"})
    void aNodeThatTakesNoPodsDoesNotCount(String field, String value) {
        Scene scene = pendingWithVolumeIn(ClusterSpec.zone(0)).setEach("/kubernetes/nodes", "ip-", field, value);

        assertThat(Scene.verdicts(diagnose(scene))).contains("blocker volume-zone-empty");
    }

    @Test
    void oneSchedulableNodeInTheZoneRulesItOut() {
        Scene scene = pendingWithVolumeIn(ClusterSpec.zone(0)).set("/kubernetes/nodes/0/cordoned", "true");

        assertThat(Scene.verdicts(diagnose(scene)))
                .contains("blocker pod-unschedulable")
                .doesNotContain("blocker volume-zone-empty");
    }

    @Test
    void soDoesAVolumeThatIsTiedToNoZone() {
        assertThat(Scene.verdicts(diagnose(pendingWithVolumeIn(null)))).containsExactly("blocker pod-unschedulable");
    }

    /** Both nodes are in the first zone. The pod is too large for them, so it is pending wherever its volume is. */
    private static Scene pendingWithVolumeIn(@Nullable String zone) {
        return Scene.of(ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("general").zones(1).nodes(2))
                .claim("app", "data", zone)
                .with(WorkloadSpec.deployment("app", "db")
                        .replicas(1)
                        .requests(64_000, 100)
                        .claim("data")));
    }

    private static List<Finding> diagnose(Scene scene) {
        return Doctor.diagnose(NONE, scene.evidence());
    }
}
