package dev.upshift.proof.addon;

import static dev.upshift.proof.fixture.AddonScene.aboutAddons;
import static dev.upshift.proof.fixture.AddonScene.cluster;
import static dev.upshift.proof.fixture.AddonScene.updates;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Settings.Builds;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.proof.fixture.AddonScene;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.RecordedAddons;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plans against AWS's own lists of add-on versions and their schemas. */
class RecordedAddonsTest {
    private static final String EFS = "aws-efs-csi-driver";
    private static final String CLOUDWATCH = "amazon-cloudwatch-observability";

    private final ClusterSpec spec = RecordedAddons.addTo(cluster("1.32"));

    @TempDir
    private Path folder;

    @Test
    void withoutSettingsAddonsMoveOnlyAsFarAsTheyMust() {
        AddonScene scene = AddonScene.of(spec, Settings.DEFAULTS.addons().builds());
        Plan plan = scene.plan("1.34");

        assertThat(updates(plan, CLOUDWATCH)).isEmpty();
        assertThat(updates(plan, "aws-ebs-csi-driver")).isEmpty();
        assertThat(updates(plan, EFS)).containsExactly("v2.1.11-eksbuild.1");
        assertThat(updates(plan, "coredns")).containsExactly("v1.12.4-eksbuild.18");
        assertThat(updates(plan, "vpc-cni")).hasSize(3).endsWith("v1.22.4-eksbuild.3");
        assertThat(aboutAddons(plan.findings())).isEmpty();
        assertThat(scene.trial(plan, folder).applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void theDefaultVersionOfEfsHasLostAKey() {
        AddonScene scene = AddonScene.of(spec, Builds.DEFAULT);

        assertThat(scene.blockers("1.34"))
                .singleElement()
                .satisfies(
                        blocker -> assertThat(blocker.summary()).contains(EFS, "v3.4.1", "no key node.updateStrategy"))
                .isIn(scene.check("1.34"));
        assertThat(scene.check("1.34"))
                .anyMatch(finding -> finding.rule().text().equals("addon-major-version")
                        && finding.summary().contains(CLOUDWATCH));
    }

    @ParameterizedTest
    @EnumSource(Builds.class)
    void everyVersionThatAPlanInstallsWasCheckedAndCheckAgrees(Builds builds) {
        spec.with(RecordedAddons.managed(EFS, "v2.1.8-eksbuild.1").configurationValues("{\"controller\":{}}"))
                .with(RecordedAddons.managed("kube-proxy", "v1.30.0-eksbuild.3").configurationValues("mode: ipvs"));
        AddonScene scene = AddonScene.of(spec, builds);
        Snapshot snapshot = scene.snapshot();

        for (String to : List.of("1.33", "1.34", "1.35", "1.36")) {
            for (Strategy strategy : Strategy.values()) {
                Plan plan = scene.planning(snapshot)
                        .upgrade(KubeVersion.parse(to), strategy)
                        .plan();
                assertThat(plan.findings())
                        .noneMatch(finding -> finding.rule().text().equals("addon-values-unchecked"));
                if (strategy == Strategy.LOCKSTEP) {
                    assertThat(scene.check(to)).containsExactlyInAnyOrderElementsOf(aboutAddons(plan.findings()));
                }
            }
        }
    }

    @Test
    void fewOfTheHundredsOfSchemasAreRead() {
        Snapshot.Offerings offerings =
                AddonScene.of(spec, Builds.COMPATIBLE).snapshot().offerings();

        assertThat(offerings.addonBuilds()).hasSizeGreaterThan(600);
        assertThat(offerings.addonValues())
                .allSatisfy(check -> assertThat(check.verdicts()).hasSizeLessThan(13));
        assertThat(offerings.valuesOf("kube-proxy").orElseThrow().verdicts()).isEmpty();
    }

    @Test
    void aDelistedVersionIsNamedAsSuch() {
        AddonScene scene = AddonScene.of(
                cluster("1.33")
                        .with(AddonSpec.managed("vpc-cni")
                                .version("v1.20.4-eksbuild.3")
                                .offering(RecordedAddons.offering("vpc-cni", "addon.2025-11-15.json"))),
                Builds.COMPATIBLE);

        assertThat(scene.blockers("1.34"))
                .singleElement()
                .isIn(scene.check("1.34"))
                .satisfies(blocker -> {
                    assertThat(blocker.summary()).contains("no longer listed");
                    assertThat(blocker.fix()).doesNotContain("remove");
                });
    }

    @Test
    void chainguardsLongPatchNumbersAllDiffer() {
        assertThat(RecordedAddons.offering("chainguard_aws-ebs-csi-driver-fips", "addon.json")
                        .versions())
                .extracting(AddonVersion::version)
                .hasSize(12)
                .doesNotHaveDuplicates();
    }
}
