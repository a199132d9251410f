package dev.upshift.app.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetNotificationsTest {
    private final Receiver receiver = new Receiver();

    @TempDir
    private Path folder;

    private Shell shell;

    @AfterEach
    void stopTheServer() {
        receiver.close();
    }

    private void given(String soak, String settings) {
        shell = new Shell(folder).with("OPS_URL", receiver.url());
        for (String name : List.of("staging", "prod-a", "prod-b")) {
            SandboxDirectory.create(
                    folder.resolve(name),
                    Sandbox.of(ClusterSpec.cluster(name, "1.35")
                            .with(GroupSpec.named("general").nodes(1))
                            .timings(Timings.BRISK)));
        }
        shell.write("upshift.yaml", "notifications: [{type: webhook, urlEnv: OPS_URL}]\n" + settings);
        shell.write("fleet.yaml", """
                waves:
                - {name: first, soak: %s, clusters: [{sandbox: staging}]}
                - {name: second, clusters: [{sandbox: prod-a}, {sandbox: prod-b}]}
                """.formatted(soak));
        shell.run("fleet plan fleet.yaml --to 1.36 --save camp").expect(0);
    }

    @Test
    void aCampaignIsAnnouncedByWaveAndOnlyOnce() {
        given("0s", "");

        shell.run("fleet apply camp --dry-run").expect(0);
        shell.run("fleet apply camp --yes").expect(0);
        shell.run("fleet apply camp --yes").expect(0);

        assertThat(receiver.events())
                .containsExactly("started", "wave-started", "wave-done", "wave-started", "wave-done", "finished");
        assertThat(receiver.requests().get(3).json().at("/data/message").asString())
                .contains("second", "prod-a, prod-b");
        assertThat(receiver.last().path("source").asString()).startsWith("urn:upshift:campaign:");
        assertThat(receiver.last().at("/data/scope/sandbox").asBoolean()).isTrue();
    }

    @Test
    void aSoakIsAnnouncedOnce() {
        given("24h", "");

        shell.run("fleet apply camp --yes").expect(5);
        shell.run("fleet apply camp --yes").expect(5);

        assertThat(receiver.events()).containsExactly("started", "wave-started", "wave-done", "paused");
        assertThat(receiver.last().at("/data/message").asString()).contains("soaks until");

        shell.run("fleet apply camp --yes --abandon").expect(0);
        assertThat(receiver.events()).endsWith("paused", "abandoned");
    }

    @Test
    void aFailureNamesItsClusterAndRunsTheHookOnce() {
        given("0s", """
                hooks:
                - {name: smoke, when: before-stage, command: [sh, -c, 'test $UPSHIFT_CLUSTER != prod-a']}
                - {name: page, when: on-failure, command: [sh, -c, 'echo "$UPSHIFT_CLUSTER: $UPSHIFT_NEXT_COMMAND" >> %s']}
                """.formatted(folder.resolve("told")));

        shell.run("fleet apply camp --yes --parallel 1").expect(1);

        assertThat(receiver.events()).endsWith("wave-started", "failed");
        assertThat(receiver.last().path("subject").asString()).isEqualTo("prod-a");
        assertThat(receiver.last().at("/data/clusters/0/problem/message").asString())
                .contains("Hook smoke");
        assertThat(shell.read("told")).startsWith("prod-a: upshift fleet apply").hasLineCount(1);

        shell.run("fleet apply camp --yes --expect-digest 000000000000").expect(3);
        assertThat(receiver.last().at("/data/problem/reason").asString()).isEqualTo("unexpected-digest");
    }
}
