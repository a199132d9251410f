package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.CommandContext;
import dev.upshift.app.PlanService;
import dev.upshift.catalog.Catalog;
import dev.upshift.check.Scene;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Users' reports about AWS's answers, read by the real SDK. */
class AwsCasesTest extends WithFront {
    private static final Path CASES = Path.of("src/test/resources/cases");

    @Test
    void anInsightFromOldCallsBlocksAndSaysThatItMayBeFixedAlready() throws IOException {
        ObjectNode answer = read("insight-error-from-old-calls/describe-insight.json");
        // The CLI prints times as text, and the wire has seconds.
        for (String field : List.of("lastRefreshTime", "lastTransitionTime", "lastRequestTime")) {
            answer.findParents(field)
                    .forEach(parent -> ((ObjectNode) parent)
                            .put(
                                    field,
                                    OffsetDateTime.parse(parent.path(field).asString())
                                            .toEpochSecond()));
        }
        faults.edit("eks:DescribeInsight", canned -> canned.setAll(answer));
        Scene scene = Scene.of(ClusterSpec.cluster("shop", "1.31").with(GroupSpec.named("general")))
                .on("2026-03-25");
        eks.insights().stream()
                .filter(insight -> insight.name().contains("v1.32"))
                .forEach(insight -> scene.add("/eks/insights", insight));

        assertThat(scene.check("1.32"))
                .filteredOn(Finding::blocks)
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.summary()).contains("ERROR", "inventory-bot", "2026-03-04");
                    assertThat(finding.fix())
                            .contains("21 days ago", "may be fixed already", "2026-04-03", "--force-insights 1.32");
                });
    }

    @ParameterizedTest
    @CsvSource({"DEFAULT,", "LATEST, v1.11.4-eksbuild.20"})
    void aDefaultBuildOlderThanTheInstalledOneIsNeverPlanned(Settings.Builds policy, String planned)
            throws IOException {
        ObjectNode builds = read("addon-default-older-than-installed/describe-addon-versions.json");
        faults.edit("eks:DescribeAddonVersions", canned -> canned.removeAll().setAll(builds));
        String installed = read("addon-default-older-than-installed/describe-addon.json")
                .at("/addon/addonVersion")
                .asString();
        Scene scene = Scene.of(ClusterSpec.cluster("shop", "1.33")
                        .with(GroupSpec.named("general"))
                        .without(DefaultAddon.VPC_CNI)
                        .without(DefaultAddon.KUBE_PROXY)
                        .with(AddonSpec.managed(DefaultAddon.COREDNS).version(installed)))
                .set("/offerings/addonBuilds", "[]");
        eks.addonVersions("coredns").forEach(build -> scene.add("/offerings/addonBuilds", build));
        Settings settings =
                new Settings(new Settings.Addons(policy, Map.of()), Map.of(), List.of(), RunSettings.DEFAULTS);

        Plan plan = new PlanService(new CommandContext(Catalog.bundled(), settings, null), scene.snapshot(), List.of())
                .addons()
                .plan();

        assertThat(plan.steps().stream()
                        .flatMap(step -> step.action().aim().stream())
                        .map(Goal::toString)
                        .toList())
                .isEqualTo(planned == null ? List.of() : List.of("add-on coredns at " + planned));
    }

    private static ObjectNode read(String file) throws IOException {
        return Json.objectIn(Files.readString(CASES.resolve(file))).orElseThrow();
    }
}
