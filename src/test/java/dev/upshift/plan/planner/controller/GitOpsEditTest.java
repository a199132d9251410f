package dev.upshift.plan.planner.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.kube.mapping.Deliveries;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.Delivery;
import dev.upshift.model.controller.Installation;
import dev.upshift.store.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** From the objects of Argo CD and Flux to the lines of a manual step. */
class GitOpsEditTest {
    private static final ObjectRef APPLICATION = ObjectKind.APPLICATION.named("keda");
    private static final ObjectRef RELEASE = ObjectRef.of("HelmRelease", "flux", "keda");
    private static final String FROM_INFRA =
            "labels: {kustomize.toolkit.fluxcd.io/name: infra, kustomize.toolkit.fluxcd.io/namespace: flux}";

    private final Map<String, JsonNode> objects = new HashMap<>();

    @Test
    void anApplicationIsTracedToTheFolderOfItsParent() {
        define(
                "Application",
                "root",
                "",
                "{source: {repoURL: 'https://me:CANARY@git.example/ops.git', path: apps, targetRevision: main}}");
        define(
                "Application",
                "keda",
                "annotations: {argocd.argoproj.io/tracking-id: 'root:argoproj.io/Application:flux/keda'}",
                "{sources: [{repoURL: 'https://git.example/ops.git', ref: values}, {repoURL: 'https://charts.example', chart: keda}]}");

        assertThat(lines(APPLICATION))
                .containsExactly(
                        "In the Argo CD Application keda",
                        "spec.sources[1].targetRevision: ~2.18.0",
                        "It is defined under the path apps of https://git.example/ops.git (main).",
                        "The chart comes from https://charts.example.");
    }

    @Test
    void aGeneratedApplicationIsEditedInItsApplicationSet() {
        define(
                "Application",
                "keda",
                "ownerReferences: [{kind: ApplicationSet, name: addons}]",
                "{source: {repoURL: 'oci://r.example/keda', helm: {skipCrds: true}}}");

        assertThat(lines(APPLICATION))
                .startsWith(
                        "In the Argo CD ApplicationSet flux/addons",
                        "spec.template.spec.source.targetRevision: ~2.18.0")
                .last()
                .asString()
                .contains("helm.skipCrds");
    }

    @Test
    void anApplicationWithoutAChartNamesItsOwnFolder() {
        define("Application", "keda", "", "{source: {repoURL: 'git@git.example:ops.git', path: keda}}");

        assertThat(lines(APPLICATION))
                .containsExactly(
                        "In the Argo CD Application keda", "It applies the path keda of git@git.example:ops.git.");
    }

    @Test
    void aHelmReleaseIsTracedThroughItsKustomization() {
        define("Kustomization", "infra", "", "{path: ./infra, sourceRef: {kind: GitRepository, name: ops}}");
        define(
                "HelmRelease",
                "keda",
                FROM_INFRA,
                "{chart: {spec: {chart: keda, sourceRef: {kind: HelmRepository, name: unread}}}}");

        assertThat(lines(RELEASE))
                .contains(
                        "spec.chart.spec.version: ~2.18.0",
                        "It is defined under the path ./infra of GitRepository flux/ops.")
                .last()
                .asString()
                .startsWith("Flux will not upgrade the CRDs");

        define("GitRepository", "ops", "", "{url: 'ssh://git@git.example/ops', ref: {branch: prod}}");
        assertThat(lines(RELEASE))
                .contains("It is defined under the path ./infra of ssh://git@git.example/ops (prod).");
    }

    @Test
    void aChartRefIsEditedInTheFieldThatDecidesItsVersion() {
        define(
                "HelmRelease",
                "keda",
                "",
                "{chartRef: {kind: OCIRepository, name: chart}, upgrade: {crds: CreateReplace}}");

        assertThat(lines(RELEASE))
                .containsExactly(
                        "In the Flux OCIRepository flux/chart",
                        "spec.ref.tag: 2.18.0, or a later patch",
                        "That is the chartRef of the HelmRelease flux/keda.");

        define("OCIRepository", "chart", "", "{url: 'oci://r.example/keda', ref: {tag: 2.17.0, semver: 2.17.x}}");
        assertThat(lines(RELEASE)).contains("spec.ref.semver: ~2.18.0");
    }

    @Test
    void anAddonFromAKustomizationNamesItsFolder() {
        ObjectRef source = ObjectRef.of("Kustomization", "flux", "infra");
        define("Kustomization", "infra", "", "{path: ./dns, sourceRef: {kind: GitRepository, name: ops}}");
        Installation coredns = new Installation(
                DefaultAddon.COREDNS.workload(),
                null,
                "coredns",
                null,
                source,
                deliveryOf(source).orElseThrow());

        assertThat(coredns.whereabouts(Owner.FLUX))
                .containsExactly(
                        "It comes from the Flux Kustomization flux/infra.",
                        "It applies the path ./dns of GitRepository flux/ops.");
        assertThat(coredns.whereabouts(Owner.ARGO_CD)).isEmpty();
    }

    @Test
    void anObjectThatCannotBeReadIsStillNamed() {
        assertThat(String.join("\n", lines(RELEASE)))
                .contains(
                        "In the Flux HelmRelease flux/keda",
                        "spec.chart.spec.version",
                        "chartRef",
                        "By default Flux does not upgrade the CRDs");
    }

    private void define(String kind, String name, String metadata, String spec) {
        objects.put(
                kind + name,
                Json.objectIn("metadata: {namespace: flux, name: %s, %s}\nspec: %s".formatted(name, metadata, spec))
                        .orElseThrow());
    }

    private Optional<Delivery> deliveryOf(ObjectRef source) {
        return new Deliveries(ref -> Optional.ofNullable(objects.get(ref.kind() + ref.name()))).of(source);
    }

    private List<String> lines(ObjectRef source) {
        Optional<Delivery> delivery = deliveryOf(source);
        GitOpsEdit edit = new GitOpsEdit(
                source.equals(APPLICATION) ? Owner.ARGO_CD : Owner.FLUX, Optional.of(source), delivery, "keda");
        return Stream.of(
                        Stream.of(edit.place()),
                        Stream.of(edit.setting("~2.18.0")).filter(unused -> edit.pinsChart()),
                        edit.whereabouts().stream(),
                        edit.crdWarning().stream())
                .flatMap(Function.identity())
                .toList();
    }
}
