package dev.upshift.kube.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.kube.ComponentObjects;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.store.Json;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What an object's metadata says about where it comes from. */
class ComponentMarksTest {
    private static JsonNode object(String metadata) {
        return Json.objectIn("metadata: {namespace: keda, name: operator, " + metadata + "}")
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            annotations: {argocd.argoproj.io/tracking-id: 'scaling:apps/Deployment:keda/operator'}      | Application scaling
            annotations: {argocd.argoproj.io/tracking-id: 'team_scaling:apps/Deployment:keda/operator'} | Application team/scaling
            labels: {app.kubernetes.io/instance: scaling}, managedFields: [{manager: argocd-controller}] | Application scaling
            labels: {app.kubernetes.io/instance: scaling}                                               | null
            labels: {helm.toolkit.fluxcd.io/name: keda, helm.toolkit.fluxcd.io/namespace: flux}         | HelmRelease flux/keda
            labels: {kustomize.toolkit.fluxcd.io/name: all, kustomize.toolkit.fluxcd.io/namespace: flux} | Kustomization flux/all
            """)
    void theGitOpsObjectIsTakenFromItsOwnersMarks(String metadata, String source) {
        assertThat(String.valueOf(GitOpsSources.of(object(metadata)))).isEqualTo(source);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            managedFields: [OLD]                                                                            | x/v1beta1
            managedFields: [OLD, {apiVersion: x/v1, time: '2026-02-01T00:00:00Z', fieldsV1: {'f:spec': {}}}]   | x/v1
            managedFields: [OLD, {apiVersion: x/v1, time: '2026-02-01T00:00:00Z', fieldsV1: {'f:status': {}}}] | x/v1beta1
            managedFields: [OLD], annotations: {meta.helm.sh/release-name: shop}                            |
            """)
    void theLastWriteOfTheSpecTellsTheApiVersion(String metadata, String apiVersion) {
        JsonNode object = object(metadata.replace(
                "OLD", "{apiVersion: x/v1beta1, time: '2026-01-01T00:00:00Z', fieldsV1: {'f:spec': {}}}"));

        assertThat(ComponentObjects.writtenAs(object, ObjectRef.of("Thing", "keda", "operator"))
                        .map(ApiUse::apiVersion))
                .isEqualTo(Optional.ofNullable(apiVersion));
    }
}
