package dev.upshift.kube.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodePool;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KarpenterObjectsTest {
    private static NodePool pool(String yaml) {
        return KarpenterObjects.pool(YamlTemplates.object(yaml)).orElseThrow();
    }

    @Test
    void readsEveryLimitAgainstWhatIsUsed() {
        NodePool pool = pool(
                "{spec: {replicas: 2, limits: {cpu: 1k, memory: 1Gi, nvidia.com/gpu: 0}}, status: {resources: {cpu: '12', memory: 1048576Ki}}}");

        assertThat(pool.limits())
                .containsExactly(
                        new NodePool.Limit("cpu", 1000, 12),
                        new NodePool.Limit("memory", 1 << 30, 1 << 30),
                        new NodePool.Limit("nvidia.com/gpu", 0, 0));
        assertThat(pool.replicas()).isEqualTo(2);
    }

    @Test
    void quotesTheConditionThatExplainsWhyItIsNotReady() {
        assertThat(KarpenterObjects.nodeClass(YamlTemplates.object("""
            {status: {conditions: [{type: Ready, status: 'False', reason: UnhealthyDependents, message: SubnetsReady=False},
              {type: SubnetsReady, status: 'False', reason: SubnetsNotFound, message: none matched}]}}""")).problem())
                .isEqualTo("SubnetsNotFound: none matched");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        true  | taints: [{key: nvidia.com/gpu}]
        true  | requirements: [{key: karpenter.k8s.aws/instance-family, operator: In, values: [m5, g4dn]}]
        true  | requirements: [{key: karpenter.k8s.aws/instance-gpu-count, operator: Gt, values: ['0']}]
        false | requirements: [{key: karpenter.k8s.aws/instance-gpu-count, operator: DoesNotExist}]
        false | requirements: [{key: karpenter.k8s.aws/instance-category, operator: NotIn, values: [g, p]}]
        false | requirements: [{key: karpenter.k8s.aws/instance-family, operator: In, values: [m6g, i4i]}]
        """)
    void tellsAPoolForAcceleratorsWithoutItsNodes(boolean expected, String template) {
        assertThat(pool("{spec: {template: {spec: {" + template + "}}}}").has(NodePool.Mark.ACCELERATORS))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        true  | annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"disruption": {}}}'}
        false | annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"disruption": {"budgets": []}}}'}
        true  | managedFields: [{operation: Apply, fieldsV1: {'f:spec': {'f:limits': {}}}}]
        false | managedFields: [{operation: Apply, fieldsV1: {'f:spec': {'f:disruption': {'f:budgets': {}}}}}]
        false | managedFields: [{operation: Update, fieldsV1: {'f:spec': {'f:limits': {}}}}]
        """)
    void tellsWhetherGitHasTheBudgets(boolean notInGit, String metadata) {
        assertThat(pool("{metadata: {labels: {argocd.argoproj.io/instance: nodes}, " + metadata + "}}")
                        .has(NodePool.Mark.BUDGETS_NOT_IN_GIT))
                .isEqualTo(notInGit);
    }

    @ParameterizedTest
    @CsvSource({"True, Launched,", "Unknown, AwaitingReconciliation,", "Unknown, Unauthorized, Unauthorized: why"})
    void aLaunchThatHasNotBegunIsNoError(String status, String reason, @Nullable String error) {
        assertThat(KarpenterObjects.claim(YamlTemplates.object(
                                "{metadata: {creationTimestamp: '2026-12-01T00:00:00Z'}, status: {conditions: [{type: Launched, status: '%s', reason: %s, message: why}]}}"
                                        .formatted(status, reason)))
                        .launchError())
                .isEqualTo(error);
    }

    @Test
    void namesTheParametersThatKarpenterReads() {
        KubeVersion version = KubeVersion.parse("1.33");

        assertThat(new AmiChoice.Alias("al2023", "v20250610").parameterFor(version))
                .contains(
                        "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-1.33-v20250610/image_id");
        assertThat(new AmiChoice.Alias("bottlerocket", "v1.40.0").parameterFor(version))
                .contains("/aws/service/bottlerocket/aws-k8s-1.33/x86_64/1.40.0/image_id");
    }
}
