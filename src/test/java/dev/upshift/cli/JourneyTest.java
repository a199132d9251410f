package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.upshift.sandbox.Scenario;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands, one after another, as a user meets them. */
class JourneyTest {
    private static final String PLAN = "plan upgrade --sandbox box --to 1.34 --save plan.json";

    @TempDir
    private Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder);
    }

    @Test
    void theDemoEndsVerifiedAt136AndIgnoresTheUsersSettings() {
        shell.write("upshift.yaml", "nonsense: true");

        Shell.Ran demo = shell.run("demo").expect(0);

        assertThat(demo.out())
                .contains("Strategies compared", "No problems found", "Control plane    1.36")
                .doesNotContain("\033");
        assertThat(demo.err()).contains("Adopt coredns", "Update node group gpu to 1.36", "billing/invoices");
        assertThat(shell.run("demo -o json").expect(0).json().path("message").asString())
                .contains("1.36, and verified");
    }

    @Test
    void fromASandboxToAVerifiedUpgradeInJson() {
        shell.run("sandbox create box --scenario basic -o json").expect(0).json();
        shell.run("snapshot --sandbox box --save snapshot.json -o json")
                .expect(0)
                .json();
        JsonNode plan = shell.run("plan upgrade --snapshot snapshot.json --to v1.34.2 --save plan.json -o json")
                .expect(0)
                .json();
        assertThat(shell.run("show plan.json -o json").expect(0).json()).isEqualTo(plan);
        assertThat(shell.run("apply plan.json --dry-run -o json")
                        .expect(0)
                        .json()
                        .path("stages"))
                .hasSize(1);

        List<JsonNode> events = shell.run(
                        "apply plan.json --yes -o json --expect-digest",
                        plan.path("digest").asString())
                .expect(5)
                .jsonLines();
        assertThat(events)
                .extracting(event -> event.path("type").asString())
                .startsWith("run-started")
                .contains("change")
                .endsWith("paused");
        assertThat(events).anyMatch(event -> event.at("/nodes/replaced").asInt(0) == 2);
        assertThat(shell.read("plan.json.journal.jsonl").lines()).hasSameSizeAs(events);

        JsonNode status = shell.run("status --sandbox box -o json").expect(0).json();
        assertThat(status.path("version").asString()).isEqualTo("1.33");
        assertThat(status.at("/unfinishedPlan/digest")).isEqualTo(plan.path("digest"));
        shell.run("verify --sandbox box").expect(0);
        shell.run("verify --plan plan.json --stage 1.33").expect(0);
        assertThat(shell.run("verify --plan plan.json -o json")
                        .expect(3)
                        .json()
                        .at("/findings/0/rule")
                        .asString())
                .isEqualTo("version-behind");

        assertThat(shell.run("apply plan.json --yes").expect(0).err())
                .contains(
                        "start  1.34/control-plane: Upgrade the control plane to 1.34\n",
                        "  [1m of about 12m] EKS is updating")
                .containsOnlyOnce("1.34/verify")
                .doesNotContain("[0s of");
        assertThat(shell.run("verify --sandbox box --plan plan.json -o json")
                        .expect(0)
                        .json()
                        .path("findings"))
                .isEmpty();
        assertThat(shell.run("unlock --sandbox box").expect(0).out()).contains("is not locked");
    }

    @Test
    void atATerminalOnlyYesIsConsentAndProgressIsRedrawnInColour() {
        shell.withSandbox(Scenario.BASIC.spec()).run(PLAN).expect(0);
        String before = shell.read("box/sandbox.json");

        assertThat(shell.atATerminal()
                        .typing("y\n")
                        .run("apply plan.json")
                        .expect(2)
                        .err())
                .contains("1.33/control-plane", "Type 'yes'");
        assertThat(shell.read("box/sandbox.json")).isEqualTo(before);

        assertThat(shell.typing("yes\n").run("apply plan.json").expect(5).err())
                .contains("\r\033[K", "\033[1;32mdone", "nodes replaced");
        assertThat(shell.with("NO_COLOR", "1").run("status --sandbox box").out())
                .doesNotContain("\033");
    }

    @Test
    void aHandoffPrintsItsEditAndYesDoesNotPassIt() {
        shell.withSandbox(Scenario.BASIC.spec())
                .write("upshift.yaml", "owners: [{object: Nodegroup/*, owner: terraform}]");
        shell.run(PLAN).expect(0);

        assertThat(shell.run("apply plan.json --yes --all-stages").expect(5).out())
                .contains("Manual step in Terraform", "node group general at 1.33", "upshift apply");
    }

    @Test
    void realHooksGetTheirVariablesAndOneThatHangsIsEnded() {
        Path log = folder.resolve("hook.log");
        shell.withSandbox(Scenario.BASIC.spec()).write("upshift.yaml", """
                hooks:
                  - {name: note, when: before-stage, command: [sh, -c, 'echo "$UPSHIFT_CLUSTER $UPSHIFT_STAGE $UPSHIFT_SANDBOX" >> "$0"', '%s']}
                  - {name: hang, when: after-stage, command: [sh, -c, 'echo stuck; sleep 600'], timeout: 500ms}
                """.formatted(log));
        shell.run(PLAN).expect(0);

        assertThat(shell.run("apply plan.json --yes").expect(1).error())
                .contains("Hook hang did not finish within 500ms: stuck");
        assertThat(log).hasContent("basic 1.33 true");
    }

    @Test
    void verifyAsksRealHealthUrls() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(
                    Integer.parseInt(exchange.getRequestURI().getPath().substring(1)), -1);
            exchange.close();
        });
        server.start();
        String site = "http://127.0.0.1:" + server.getAddress().getPort();
        shell.withSandbox(Scenario.BASIC.spec())
                .write(
                        "upshift.yaml",
                        "healthUrls: ['%1$s/204', '%1$s/503', {url: '%1$s/401', status: 401}]".formatted(site));
        try {
            JsonNode findings =
                    shell.run("verify --sandbox box -o json").expect(3).json().path("findings");

            assertThat(findings).singleElement().asString().contains("answered 503");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void theReadmeShowsWhatTheBadNodeDemoPrints() throws IOException {
        String story = shell.run("demo --scenario bad-node").expect(0).out();
        assertThat(story.replaceAll("\\s+", " "))
                .contains("is undoing the canary", "1 node group: apps at 1.32", "6 of 6 pods Ready");
        assertThat(Files.readString(Path.of("README.md")))
                .contains("$ upshift demo --scenario bad-node\n" + story + "```");
    }
}
