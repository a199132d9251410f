package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.kube.mapping.WebhookRules;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class WebhookReadingTest {
    private static final String GROUP = "admissionregistration.k8s.io";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   pods          | Fail   | {}                                  | POD_WEBHOOK_WITHOUT_SERVICE
   pods          | Fail   | {matchLabels: {istio.io/rev: old}}  |
   pods          | Ignore | {}                                  |
   configmaps    | Fail   | {}                                  |
   pods/eviction | Ignore | {}                                  | EVICTION_WEBHOOK
   """)
    void aWebhookWhoseServiceIsGone(String resource, String policy, String namespaces, FeatureUsage.Kind trait) {
        try (ScriptedServer server = new ScriptedServer()) {
            serve(server, YamlTemplates.object("""
     items:
       - metadata: {name: policy}
         webhooks:
           - name: policy.example.com
             failurePolicy: %s
             namespaceSelector: %s
             clientConfig: {service: {namespace: policy, name: gone}}
             rules: [{apiGroups: [""], operations: [CREATE], resources: [%s]}]
     """, policy, YamlTemplates.value(namespaces), resource));

            assertThat(server.kube().inventory(Inventory.Part.WEBHOOKS).traits())
                    .extracting(FeatureUsage::kind)
                    .isEqualTo(Stream.ofNullable(trait).toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   ""                  | CREATE  | secrets      | *          | BACKUP_SECRET
   ""                  | CONNECT | secrets      | *          |
   apps                | CREATE  | secrets      | *          |
   coordination.k8s.io | UPDATE  | leases       | *          | LEASE AUTOSCALER_START
   ""                  | DELETE  | pods         | *          | POD_DELETION
   ""                  | CREATE  | pods         | *          | AUTOSCALER_START
   ""                  | CREATE  | pods/exec    | *          |
   ""                  | UPDATE  | */status     | *          | NODE
   ""                  | DELETE  | *            | Cluster    | NODE
   ""                  | DELETE  | */*          | Namespaced | BACKUP_SECRET POD_DELETION
   apps                | UPDATE  | deployments  | *          | SCALING ADDON_OBJECT
   karpenter.sh        | *       | nodepools    | *          | NODE_POOL
   *                   | CREATE  | clusterroles | *          | ADDON_CLUSTER_OBJECT
   """)
    void rulesAreMatchedWithTheWritesOfAnOutage(
            String group, String operation, String resource, String scope, @Nullable String writes) {
        JsonNode webhook =
                YamlTemplates.object("rules: [{apiGroups: ['%s'], operations: ['%s'], resources: ['%s'], scope: '%s'}]"
                        .formatted(group.replace("\"", ""), operation, resource, scope));

        assertThat(new WebhookRules(webhook).writes().stream().map(Enum::name))
                .containsExactly(writes == null ? new String[0] : writes.split(" "));
    }

    @ParameterizedTest
    @CsvSource({"system, true", "apps, false"})
    void kubeSystemIsSelectedByItsRealLabels(String tier, boolean selected) {
        try (ScriptedServer server = new ScriptedServer()) {
            server.serve("/api/v1/namespaces/kube-system", YamlTemplates.object("metadata: {labels: {tier: system}}"));
            server.serve(
                    "/api/v1/namespaces/policy/services/engine",
                    YamlTemplates.object("spec: {selector: {app: engine}}"));
            serve(server, YamlTemplates.object("""
     items:
       - metadata: {name: policy}
         webhooks:
           - name: policy.example.com
             namespaceSelector: {matchLabels: {tier: %s}}
             clientConfig: {service: {namespace: policy, name: engine}}
             rules: [{apiGroups: [""], operations: [CREATE], resources: [secrets]}]
     """, tier));

            assertThat(server.kube().inventory(Inventory.Part.WEBHOOKS).webhooks())
                    .singleElement()
                    .extracting(Inventory.Webhook::intercepts)
                    .isEqualTo(new Interception(
                            List.of(Interception.Write.BACKUP_SECRET),
                            selected,
                            LabelSelector.of(Map.of("tier", tier)),
                            new LabelSelector(List.of())));
        }
    }

    private static void serve(ScriptedServer server, JsonNode configurations) {
        server.serve(
                "/apis",
                YamlTemplates.object("groups: [{name: %s, versions: [{groupVersion: %s}]}]", GROUP, GROUP + "/v1"));
        server.serve(
                "/apis/" + GROUP + "/v1", YamlTemplates.object("resources: [{name: mutatingwebhookconfigurations}]"));
        server.serve("/apis/" + GROUP + "/v1/mutatingwebhookconfigurations", configurations);
    }
}
