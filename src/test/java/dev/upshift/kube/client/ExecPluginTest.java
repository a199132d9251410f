package dev.upshift.kube.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.lab.cluster.YamlTemplates;
import io.fabric8.kubernetes.api.model.ExecConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ExecPluginTest {
    @TempDir
    private Path folder;

    @Test
    void aPluginThatAsksIsToldAboutTheCluster() throws IOException {
        Files.writeString(folder.resolve("ca.pem"), "pem");

        assertThat(request("provideClusterInfo: true", false).path("cluster")).isEqualTo(YamlTemplates.object("""
                server: https://127.0.0.1:1
                tls-server-name: cluster.test
                certificate-authority-data: cGVt
                config: {audience: shop}
                """));
        assertThat(request("provideClusterInfo: false", false).has("cluster")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "Never, true, false",
        "IfAvailable, false, false",
        "IfAvailable, true, true",
        "Always, true, true",
        "null, true, true"
    })
    void theInteractiveModeAndTheTerminalDecide(String mode, boolean atTerminal, boolean interactive)
            throws IOException {
        assertThat(request("interactiveMode: " + mode, atTerminal)
                        .path("interactive")
                        .asBoolean())
                .isEqualTo(interactive);
    }

    @Test
    void aPluginThatNeedsATerminalIsNotRunWithoutOne() {
        assertThatThrownBy(() -> request("interactiveMode: Always", false)).hasMessageContaining("not a terminal");
        assertThat(folder.resolve("request")).doesNotExist();
    }

    /** The spec that a plugin with this setting is given. */
    private JsonNode request(String setting, boolean atTerminal) throws IOException {
        Path request = folder.resolve("request");
        Path file = Files.writeString(folder.resolve("config"), """
                current-context: shop
                contexts: [{name: shop, context: {cluster: shop, user: me}}]
                clusters:
                - name: shop
                  cluster:
                    server: https://127.0.0.1:1
                    tls-server-name: cluster.test
                    certificate-authority: ca.pem
                    extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: shop}}]
                users:
                - name: me
                  user:
                    exec:
                      %s
                      command: /bin/sh
                      args:
                      - -c
                      - |
                        printenv KUBERNETES_EXEC_INFO > "$0"; echo '{"status": {"token": "t"}}'
                      - %s
                """.formatted(setting, request));
        Kubeconfig kubeconfig = Kubeconfig.load(file, null, Map.of());
        ExecConfig exec = kubeconfig.user().getExec();

        assertThat(new ExecPlugin(exec, file, kubeconfig::clusterInfo, atTerminal).token())
                .contains("t");
        return KubeFields.MAPPER.readTree(request).path("spec");
    }
}
