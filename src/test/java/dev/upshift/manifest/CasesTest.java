package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Situations that users have reported against other scanners. Those about clusters are in {@code kube.ClusterCasesTest}. */
class CasesTest {
    private static final Path CASES = Path.of("src/test/resources/cases").toAbsolutePath();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            banner-before-first-document               | 1.32 | 1 | removed file pottery/kiln 1.25 policy/v1
            custom-resources-with-old-looking-versions | 1.32 | 0 |
            eks-version-strings                        | 1.32 | 0 | removed file /bulk 1.32 flowcontrol.apiserver.k8s.io/v1
            helm-duplicate-key                         | 1.32 | 0 | removed helm harbour/ferry 1.25 policy/v1
            helm-empty-documents                       | 1.32 | 0 | removed helm coast/beacon 1.25 policy/v1; removed helm /beacon 1.32 flowcontrol.apiserver.k8s.io/v1
            helm-empty-release-payload                 | 1.32 | 1 | removed helm attic/sound-tidy 1.25 batch/v1
            helm-stored-old-live-new                   | 1.26 | 0 | removed helm transit/tram 1.26 autoscaling/v2
            last-applied-is-old                        | 1.32 | 0 | removed last-applied garden/compost 1.25 batch/v1
            list-wrapper                               | 1.32 | 0 | removed file orchard/prune 1.25 batch/v1
            other-files-in-the-folder                  | 1.32 | 0 | removed file web/site 1.26 autoscaling/v2
            replacement-not-served-yet                 | 1.25 | 0 | deprecated file /lane-one 1.26 flowcontrol.apiserver.k8s.io/v1beta2
            replacement-not-served-yet                 | 1.26 | 0 | removed file /lane-one 1.26 flowcontrol.apiserver.k8s.io/v1beta3; deprecated file /lane-two 1.29 flowcontrol.apiserver.k8s.io/v1beta3
            two-hpa-betas-two-removals                 | 1.25 | 0 | removed file market/early 1.25 autoscaling/v2; deprecated file market/late 1.26 autoscaling/v2
            two-hpa-betas-two-removals                 | 1.26 | 0 | removed file market/early 1.25 autoscaling/v2; removed file market/late 1.26 autoscaling/v2
            autoscaler-targets-removed-group           | 1.33 | 0 | stale-reference reference orchard/picker 1.16 apps/v1
            chart-with-capability-fallback/sound       | 1.33 | 0 |
            chart-with-capability-fallback/sound       | 1.22 | 0 |
            chart-with-capability-fallback/stale       | 1.33 | 0 | removed template /(templated) 1.22 networking.k8s.io/v1
            kustomize-patch-left-behind/file           | 1.33 | 0 | removed file /sweep 1.25 batch/v1
            kustomize-patch-left-behind/inline         | 1.33 | 0 | removed embedded /sweep 1.25 batch/v1
            kustomize-patch-left-behind/target         | 1.33 | 0 | stale-reference patch-target / 1.25 batch/v1
            manifests-inside-terraform                 | 1.33 | 0 | removed resource-type /sweep 1.25 batch/v1; removed embedded /lane 1.32 flowcontrol.apiserver.k8s.io/v1; component template /(templated) 1.1 karpenter.sh/v1
            rename-is-not-enough                       | 1.33 | 0 | removed file /picker 1.25 autoscaling/v2
            unrendered-helm-template                   | 1.32 | 0 | removed template /(templated)-rollup 1.25 batch/v1
            """)
    void givesTheRightAnswer(String name, String target, int unread, String findings) {
        JsonNode result =
                new Shell(CASES).run("scan " + name + " -o json --to " + target).json();

        assertThat(result.path("unread")).hasSize(unread);
        assertThat(result.path("findings")
                        .valueStream()
                        .map(CasesTest::describe)
                        .collect(joining("; ")))
                .isEqualTo(requireNonNullElse(findings, ""));
    }

    private static String describe(JsonNode finding) {
        return "%s %s %s/%s %s %s"
                .formatted(
                        finding.path("rule").asString().replace("-api", ""),
                        finding.at("/source/type").asString(),
                        finding.at("/object/namespace").asString(""),
                        finding.at("/object/name").asString(),
                        finding.path("removedIn").asString(),
                        finding.path("replacement").asString());
    }
}
