package dev.upshift.kube.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.kube.ScriptedServer;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the drain and the scheduling fit read of pods, PDBs and the Eviction API's answers. */
class PodMappingTest {

    @Test
    void leavesOutVolumesInMemoryAndThoseDeclaredSafeToLose() {
        PodSpec spec = PodMapper.spec(YamlTemplates.object("""
    metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: "a, b"}}
    spec: {volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {}}, {name: c, emptyDir: {medium: Memory}}, {name: d, emptyDir: {}}]}
    """));

        assertThat(spec.emptyDirs()).containsExactly("d");
    }

    @ParameterizedTest
    @CsvSource({"72h, 2026-01-04T00:00:00Z", "1.5h30s, 2026-01-01T01:30:30Z", "true,", "3d,", "false,"})
    void countsKarpentersDurationFromThePodsStart(String value, Instant until) {
        JsonNode pod = YamlTemplates.object(
                "{metadata: {annotations: {karpenter.sh/do-not-disrupt: %s}}, status: {startTime: '2026-01-01T00:00:00Z'}}",
                value);

        assertThat(PodMapper.spec(pod).doNotDisruptUntil()).isEqualTo(until);
    }

    @ParameterizedTest
    @CsvSource({
        "--leader-elect, true",
        "--enable-leader-election=true, true",
        "--leader-elect=false, false",
        "--leader-election-id=a, false"
    })
    void tellsLeaderElectionByItsFlag(String flag, boolean elects) {
        assertThat(PodMapper.spec(YamlTemplates.object("spec: {containers: [{args: [%s]}]}", flag))
                        .has(PodSpec.Mark.ELECTS_LEADER))
                .isEqualTo(elects);
    }

    @ParameterizedTest
    @CsvSource({"0, true", "30, false"})
    void aFinalizerHoldsAPodOnceTheKubeletIsDoneWithIt(int grace, boolean held) {
        JsonNode pod = YamlTemplates.object(
                "metadata: {deletionGracePeriodSeconds: %s, finalizers: [example.com/keep]}", grace);

        assertThat(PodMapper.spec(pod).has(PodSpec.Mark.HELD_BY_FINALIZER)).isEqualTo(held);
    }

    @Test
    void readsWhatDecidesWhereAPodFits() {
        PodSpec spec = PodMapper.spec(YamlTemplates.object("""
    spec:
      initContainers: [{image: "setup:1", resources: {requests: {ephemeral-storage: 3Ki}}}]
      containers:
        - {ports: [{containerPort: 80}, {containerPort: 53, hostPort: 5353, protocol: UDP}], resources: {requests: {ephemeral-storage: 1Ki}}}
        - resources: {limits: {vpc.amazonaws.com/efa: 1, ephemeral-storage: 1Ki}}
      topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}, namespaceSelector: {}, topologyKey: zone}]
    """));

        assertThat(spec.requests().others()).isEqualTo(Map.of("ephemeral-storage", 3072L, "vpc.amazonaws.com/efa", 1L));
        assertThat(spec.hostPorts()).containsExactly("5353/UDP");
        assertThat(spec.initImages()).containsExactly(new Image("setup:1"));
        assertThat(spec.has(PodSpec.Mark.UNMODELLED_PLACEMENT)).isTrue();
        assertThat(spec.antiAffinity()).singleElement().matches(term -> term.reaches("own", "other"));
    }

    @Test
    void aWorkloadWithAControllerIsAnOperators() {
        JsonNode object = YamlTemplates.object(
                "metadata: {labels: {argocd.argoproj.io/instance: a}, ownerReferences: [{kind: Site, controller: true}]}");

        assertThat(WorkloadMapper.workload(Workload.Kind.DEPLOYMENT, object).owner())
                .isEqualTo(Owner.OPERATOR);
    }

    @Test
    void keepsWhyAPdbCouldNotBeComputed() {
        JsonNode budget = YamlTemplates.object(
                "status: {conditions: [{type: DisruptionAllowed, reason: SyncFailed, message: no scale}]}");

        assertThat(ObjectMapping.budget(budget).syncFailure()).isEqualTo("no scale");
    }

    @Test
    void aWebhooksDenialOfAnEvictionIsARefusalAndAnyOtherErrorAFailure() {
        ObjectRef pod = ObjectRef.of("Pod", "db", "events-0");
        try (ScriptedServer server = new ScriptedServer()) {
            KubePort.Writer port = server.access.open(null, null, Map.of()).kube();
            server.then(
                            500,
                            YamlTemplates.object(
                                            "{kind: Status, message: %s}",
                                            "admission webhook \"strimzi-drain-cleaner.strimzi.io\" denied the request: The pod will be rolled by the Strimzi Cluster Operator")
                                    .toString())
                    .then(500, "{}");

            assertThat(port.evict(List.of(pod))).extractingByKey(pod).asString().contains("will be rolled");
            assertThatThrownBy(() -> port.evict(List.of(pod))).isInstanceOf(PortException.class);
        }
    }
}
