package dev.upshift.kube.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.kube.ScriptedServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.KubePort;
import dev.upshift.store.Json;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class MappingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: web}     | UPSHIFT
            annotations: {meta.helm.sh/release-name: web}                                     | HELM
            labels: {argocd.argoproj.io/instance: web}                                        | ARGO_CD
            annotations: {argocd.argoproj.io/tracking-id: "a:apps/Deployment:shop/web"}       | ARGO_CD
            annotations: {argocd.argoproj.io/tracking-id: "a:example.com/Site:shop/web"}      | UPSHIFT
            managedFields: [{manager: argocd-controller, fieldsV1: {"f:spec": {}}}]           | ARGO_CD
            {managedFields: [{manager: terraform-provider-helm_v3.1.2}], annotations: {meta.helm.sh/release-name: a}} | TERRAFORM
            labels: {kustomize.toolkit.fluxcd.io/name: web}                                   | FLUX
            {labels: {helm.toolkit.fluxcd.io/name: a}, annotations: {meta.helm.sh/release-name: a}} | FLUX
            """)
    void tellsOwnersByTheMarksThatOnlyTheyLeave(String marks, Owner owner) {
        ObjectNode metadata =
                YamlTemplates.object(marks).put("namespace", "shop").put("name", "web");

        assertThat(listed(YamlTemplates.object("metadata: %s", metadata), KubePort::workloads))
                .extracting(Workload::owner)
                .containsExactly(owner);
    }

    @Test
    void keepsNoEnvironmentValueCommandOrAnnotationAndReadsNoSecret() {
        JsonNode pod = YamlTemplates.object("""
                metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: CANARY}}
                spec:
                  initContainers: [{image: "setup:1", env: [{name: KEY, value: CANARY}]}]
                  containers: [{image: "web:1", command: [CANARY], args: [--key=CANARY], env: [{name: KEY, value: CANARY}]}]
                status: {message: CANARY, containerStatuses: [{state: {waiting: {reason: Error, message: CANARY}}}]}
                """);
        JsonNode deployment = YamlTemplates.object("{metadata: %s, spec: {template: %s}}", pod.path("metadata"), pod);

        assertThat(List.of(listed(pod, KubePort::pods), listed(deployment, KubePort::workloads)))
                .allSatisfy(read -> assertThat(Json.MAPPER.writeValueAsString(read))
                        .contains("web:1")
                        .doesNotContain("CANARY"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f}        | Deployment shop/web
            {apiVersion: apps/v1, kind: ReplicaSet, name: by-hand}         | ReplicaSet shop/by-hand
            {apiVersion: batch/v1, kind: Job, name: report}                | Job shop/report
            {apiVersion: apps.kruise.io/v1, kind: StatefulSet, name: db}   | StatefulSet.apps.kruise.io shop/db
            """)
    void namesTheWorkloadAboveAPod(String reference, String controller) {
        JsonNode pod = YamlTemplates.object(
                "metadata: {namespace: shop, labels: {pod-template-hash: 5d8f}, ownerReferences: [%s]}",
                YamlTemplates.object(reference).put("controller", true));

        assertThat(new PodMapper().pod(pod).controller()).hasToString(controller);
    }

    @Test
    void addsUpRequestsAsTheSchedulerDoes() {
        JsonNode spec = YamlTemplates.object("""
                overhead: {cpu: 10m}
                initContainers:
                  - {restartPolicy: Always, resources: {requests: {cpu: 100m, memory: 1Mi}}}
                  - resources: {requests: {cpu: "2"}}
                containers:
                  - resources: {requests: {cpu: "0.5", memory: 1Gi}}
                  - resources: {limits: {memory: 1e3, nvidia.com/gpu: "2"}}
                """);

        assertThat(PodMapper.spec(KubeFields.object().set("spec", spec)).requests())
                .isEqualTo(new Resources(2110, (1 << 30) + (1 << 20) + 1000, 2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                    | FINISHED
            observedGeneration: 1                                                 | PROGRESSING
            replicas: 3                                                           | PROGRESSING
            updatedReplicas: 1                                                    | PROGRESSING
            availableReplicas: 1                                                  | PROGRESSING
            conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]   | DEADLINE_EXCEEDED
            """)
    void judgesARolloutAsKubectlDoes(String change, Workload.RolloutState state) {
        ObjectNode status = YamlTemplates.object(
                        "{observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2}")
                .setAll(YamlTemplates.object(change));
        JsonNode deployment =
                YamlTemplates.object("{metadata: {generation: 2}, spec: {replicas: 2}, status: %s}", status);

        assertThat(WorkloadMapper.workload(Workload.Kind.DEPLOYMENT, deployment)
                        .rollout()
                        .state())
                .isEqualTo(state);
    }

    @Test
    void aBudgetWhoseStatusIsBehindAllowsNothingAndOneWithoutASelectorSelectsNothing() {
        DisruptionBudget budget = ObjectMapping.budget(
                YamlTemplates.object(
                        "{metadata: {generation: 2}, spec: {minAvailable: 1}, status: {observedGeneration: 1, disruptionsAllowed: 3}}"));

        assertThat(budget.disruptionsAllowed()).isZero();
        assertThat(budget.selector()).isNull();
    }

    /** Through the streaming reader: the first list that is asked for has this one item. */
    private static <T> List<T> listed(JsonNode item, Function<KubePort, List<T>> read) {
        try (ScriptedServer server = new ScriptedServer()) {
            server.then(200, YamlTemplates.object("items: [%s]", item).toString());
            server.then(200, "{\"items\": []}").then(200, "{\"items\": null}");
            List<T> items = read.apply(server.kube());
            assertThat(server.seen).noneMatch(request -> request.uri().contains("secrets"));
            return items;
        }
    }
}
