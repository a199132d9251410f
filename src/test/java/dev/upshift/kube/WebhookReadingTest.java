package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Yaml;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Trait;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    void aWebhookWhoseServiceIsGone(String resource, String policy, String namespaces, Trait.Kind trait) {
        try (ScriptedServer server = new ScriptedServer()) {
            server.serve(
                    "/apis", Yaml.object("groups: [{name: %s, versions: [{groupVersion: %s}]}]", GROUP, GROUP + "/v1"));
            server.serve("/apis/" + GROUP + "/v1", Yaml.object("resources: [{name: mutatingwebhookconfigurations}]"));
            server.serve(
                    "/apis/" + GROUP + "/v1/mutatingwebhookconfigurations",
                    Yaml.object("""
     items:
       - metadata: {name: policy}
         webhooks:
           - name: policy.example.com
             failurePolicy: %s
             namespaceSelector: %s
             clientConfig: {service: {namespace: policy, name: gone}}
             rules: [{apiGroups: [""], operations: [CREATE], resources: [%s]}]
     """, policy, Yaml.value(namespaces), resource));

            assertThat(server.kube().inventory(Inventory.Part.WEBHOOKS).traits())
                    .extracting(Trait::kind)
                    .isEqualTo(Stream.ofNullable(trait).toList());
        }
    }
}
