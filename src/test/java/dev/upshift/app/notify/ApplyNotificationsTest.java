package dev.upshift.app.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import dev.upshift.plan.PlanFile;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a user's channels and hooks get from {@code apply}. */
class ApplyNotificationsTest {
    private static final String WEBHOOK = "notifications: [{type: webhook, urlEnv: OPS_URL}]\n";
    private static final String ONLY_THE_END =
            "notifications: [{type: webhook, urlEnv: OPS_URL, events: [finished]}]\n";

    private final Receiver receiver = new Receiver();

    @TempDir
    private Path folder;

    private Shell shell;
    private Path plan;

    @AfterEach
    void stopTheServer() {
        receiver.close();
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("general").nodes(2))
                .timings(Timings.BRISK);
    }

    private void given(ClusterSpec spec, String settings, String... flags) {
        shell = new Shell(folder).withSandbox(spec).with("OPS_URL", receiver.url());
        shell.write("upshift.yaml", settings);
        plan = folder.resolve("plan.json");
        shell.run(
                        ("plan upgrade --to 1.36 --sandbox " + folder.resolve("box") + " " + String.join(" ", flags))
                                .strip(),
                        "--save",
                        plan)
                .expect(0);
    }

    private String recordingHook(String when) {
        return """
                - name: %s
                  when: %1$s
                  command: [sh, -c, 'printf "%%s\\n" "$UPSHIFT_EVENT $UPSHIFT_CLUSTER $UPSHIFT_SANDBOX" "$UPSHIFT_NEXT_COMMAND" "$UPSHIFT_RESTORE_COMMAND" "$UPSHIFT_MESSAGE" >> %s']
                """.formatted(when, folder.resolve("told"));
    }

    @Test
    void aRunIsAnnouncedInOrderAndAFinishedPlanIsNoNews() {
        given(shop(), WEBHOOK);
        // The plan carries the channel.
        shell.write("upshift.yaml", "");
        shell.run("rehearse", plan).expect(0);
        shell.run("apply --dry-run --yes", plan).expect(0);
        assertThat(receiver.requests()).isEmpty();

        shell.run("apply --yes", plan).expect(0);
        shell.run("apply --yes", plan).expect(0);

        assertThat(receiver.events()).containsExactly("started", "stage-done", "finished");
        assertThat(receiver.requests())
                .extracting(request -> request.json().path("id"))
                .doesNotHaveDuplicates();
        assertThat(receiver.requests().get(0).headers().getFirst("Content-Type"))
                .startsWith("application/cloudevents+json");
        JsonNode last = receiver.last();
        assertThat(last.path("specversion").asString()).isEqualTo("1.0");
        assertThat(last.path("subject").asString()).isEqualTo("shop");
        assertThat(last.path("source").asString())
                .isEqualTo("urn:upshift:plan:" + PlanFile.read(plan).id());
        assertThat(last.at("/data/scope/sandbox").asBoolean()).isTrue();
        assertThat(last.at("/data/nextCommand").isMissingNode()).isTrue();
    }

    @Test
    void aManualStepComesWithItsEditAndTheSameNewsKeepsItsId() {
        given(
                shop().selfManagedNodes(1, "1.35"),
                WEBHOOK + "hooks:\n" + recordingHook("on-pause") + recordingHook("on-failure"));

        Shell.Ran ran = shell.run("apply --yes", plan).expect(5);

        JsonNode pause = receiver.last();
        assertThat(receiver.events()).startsWith("started").endsWith("paused");
        String edit = pause.at("/data/manualSteps/0/edit/0").asString();
        assertThat(edit).isNotBlank();
        assertThat(ran.out()).contains(edit);
        assertThat(shell.read("told"))
                .startsWith("paused shop true\nupshift apply " + plan + " --yes\n")
                .contains(edit)
                .containsOnlyOnce("[sandbox] Upshift has");

        shell.run("apply --yes", plan).expect(5);
        JsonNode again = receiver.last();
        shell.run("apply --yes", plan).expect(5);
        assertThat(receiver.last().path("id")).isEqualTo(again.path("id"));
        assertThat(receiver.events()).containsOnlyOnce("started");
    }

    @Test
    void aFailureHasItsCauseAndNeverTheUrlAndAFailingHookIsAWarning() {
        given(shop(), WEBHOOK + """
                hooks:
                - {name: broken, when: on-failure, command: [sh, -c, 'echo %1$s; exit 7']}
                - {name: missing, when: on-failure, command: [/no/such/program]}
                - {name: slow, when: on-failure, command: [sleep, '60'], timeout: 50ms}
                - {name: leaky, when: after-stage, command: [sh, -c, 'echo %1$s; exit 1']}
                """.formatted(receiver.url()) + recordingHook("on-failure"));

        Shell.Ran ran = shell.run("apply --yes", plan).expect(1);

        assertThat(receiver.events()).containsExactly("started", "failed");
        assertThat(receiver.last().toString()).doesNotContain(Receiver.SECRET);
        assertThat(receiver.last().at("/data/problem/reason").asString()).isEqualTo("step-failed");
        assertThat(receiver.last().at("/data/scope/step").asString()).contains("leaky");
        assertThat(receiver.last().at("/data/message").asString()).contains("Hook leaky exited with 1: $OPS_URL");
        assertThat(shell.read("told"))
                .startsWith("failed shop true\nupshift apply")
                .contains("Next: Fix the problem");
        assertThat(ran.error())
                .containsSubsequence(
                        "Warning: Hook broken exited with 7: $OPS_URL",
                        "Hook missing could not be started",
                        "Hook slow did not finish",
                        "Error:");
    }

    @Test
    void whatIsDownIsAnnouncedAndSoIsAbandoningWithoutThePlan() {
        given(shop(), WEBHOOK, "--strategy offline");
        shell.run("apply --yes --until offline/1.36/control-plane", plan).expect(5);
        assertThat(receiver.last().at("/data/leftBehind/changes").toString()).contains("general");
        String restore = receiver.last().at("/data/leftBehind/command").asString();
        receiver.requests().clear();

        shell.run(restore.replace("upshift apply", "apply")).expect(0);

        assertThat(receiver.events()).containsExactly("started", "abandoned");
        assertThat(receiver.last().at("/data/scope/plan").asString())
                .isEqualTo(PlanFile.read(plan).id());

        shell.run("apply --abandon --yes --sandbox", folder.resolve("absent")).expect(2);
        assertThat(receiver.events()).endsWith("failed");
        assertThat(receiver.last().at("/data/scope/sandbox").asBoolean()).isTrue();
    }

    @Test
    void badHealthIsAnnouncedOnceAndTheFailureHasItsFindings() {
        try (Receiver shopFront = new Receiver()) {
            given(shop(), WEBHOOK + "healthUrls: ['http://" + shopFront.address() + "/healthz']\n");
            shopFront.answersFirst(200, 200, 200);
            shopFront.answers(500);

            shell.run("apply --yes", plan).expect(3);
        }

        assertThat(receiver.events()).containsExactly("started", "unhealthy", "failed");
        assertThat(receiver.requests()
                        .get(1)
                        .json()
                        .at("/data/findings/0/summary")
                        .asString())
                .contains("500");
        assertThat(receiver.last().at("/data/problem/findings/0/summary").asString())
                .contains("500");
    }

    @Test
    void anUnattendedRefusalIsAnnouncedButRunsNoUnconfirmedHook() {
        given(shop(), WEBHOOK + "hooks:\n" + recordingHook("on-failure"));
        shell.write("upshift.yaml", WEBHOOK);

        shell.run("apply", plan).expect(2);
        shell.run("apply --yes --expect-digest 000000000000", plan).expect(3);
        shell.run("apply --yes", folder.resolve("absent.json")).expect(2);
        assertThat(folder.resolve("told")).doesNotExist();
        shell.run("apply --yes --until no/such/step", plan).expect(2);
        shell.write("upshift.yaml", "no: such key");
        shell.run("apply --yes", plan).expect(2);

        assertThat(receiver.events()).containsOnly("failed");
        assertThat(receiver.requests())
                .extracting(request -> request.json().at("/data/problem/reason").asString())
                .containsExactly("no-consent", "unexpected-digest", "bad-file", "bad-usage", "bad-settings");
        assertThat(shell.read("told")).contains("no/such/step");
    }

    @Test
    void aPersonWhoDeclinesTellsNobody() {
        given(shop(), WEBHOOK);

        shell.atATerminal().typing("no\n").run("apply", plan).expect(2);
        assertThat(receiver.requests()).isEmpty();

        shell.typing("yes\n").run("apply", plan).expect(0);
        assertThat(receiver.events()).endsWith("finished");
    }

    @Test
    void namesStayTextInSlack() {
        given(shop(), """
                notifications: [{type: slack, urlEnv: OPS_URL, events: [failed]}]
                hooks: [{name: first, when: before-stage, command: [sh, -c, 'echo "<!channel> & *b*"; exit 1']}]
                """);

        shell.run("apply --yes", plan).expect(1);

        assertThat(receiver.requests()).hasSize(1);
        assertThat(receiver.last().path("mrkdwn").asBoolean(true)).isFalse();
        assertThat(receiver.last().path("text").asString())
                .startsWith("[sandbox] Upshift has failed: cluster shop")
                .contains("&lt;!channel&gt; &amp; *b*", "Go on: upshift apply")
                .doesNotContain("<");
    }

    @ParameterizedTest
    @CsvSource({"500, 3, answered 500", "302, 1, follows no redirect", "403, 1, answered 403"})
    void aFailedSendIsAWarningWithoutTheUrl(int code, int attempts, String warning) throws IOException {
        given(shop(), ONLY_THE_END);
        receiver.answers(code);

        Shell.Ran ran = shell.run("apply --yes --debug", plan).expect(0);

        assertThat(receiver.requests()).hasSize(attempts);
        assertThat(ran.error())
                .contains("Warning: The 'finished' notification was not sent to the URL in OPS_URL", warning);
        assertThat(ran.err() + ran.out()).doesNotContain(Receiver.SECRET, receiver.address());
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(Receiver.SECRET));
        }
    }

    @Test
    void aRateLimitIsWaitedForAndKeepsTheOrder() {
        given(shop(), WEBHOOK);
        receiver.answersFirst(429);

        assertThat(shell.run("apply --yes", plan).expect(0).err()).doesNotContain("Warning:");

        assertThat(receiver.events()).containsExactly("started", "started", "stage-done", "finished");
        assertThat(Duration.ofNanos(receiver.requests().get(1).atNanos()
                        - receiver.requests().get(0).atNanos()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aReceiverThatIsGoneGetsNothingMore() {
        given(shop(), WEBHOOK);
        receiver.answers(410);

        assertThat(shell.run("apply --yes", plan).expect(0).error()).containsOnlyOnce("answered 410");
        assertThat(receiver.events()).containsExactly("started");
    }

    @Test
    void aServerThatHangsHoldsUpNeitherTheRunNorAnotherChannel() {
        given(shop(), "notifications: [{type: slack, urlEnv: HANGS}, {type: webhook, urlEnv: OPS_URL}]");
        try (Receiver hanging = new Receiver()) {
            hanging.answers(Receiver.HANG);

            Shell.Ran ran =
                    shell.with("HANGS", hanging.url()).run("apply --yes", plan).expect(0);

            assertThat(ran.error()).contains("stopped waiting for the server in HANGS");
        }
        assertThat(receiver.events()).containsExactly("started", "stage-done", "finished");
    }

    @Test
    void theProxyIsUsedAndALoginInTheUrlBecomesAHeader() {
        given(shop(), ONLY_THE_END);

        shell.with("OPS_URL", "http://ops:pw@hooks.test/a")
                .with("HTTP_PROXY", receiver.address())
                .run("apply --yes", plan)
                .expect(0);

        assertThat(receiver.requests()).singleElement().satisfies(request -> {
            assertThat(request.uri().getHost()).isEqualTo("hooks.test");
            assertThat(request.headers().getFirst("Authorization")).isEqualTo("Basic b3BzOnB3");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "'', is not set",
        "hooks.test/s3cr3t, does not hold",
        "http://127.0.0.1/s3cr3t x, does not hold",
        "ftp://127.0.0.1/s3cr3t, does not hold"
    })
    void anUnusableVariableIsAWarningAtTheStart(String value, String warning) {
        given(shop(), WEBHOOK);

        assertThat(shell.with("OPS_URL", value)
                        .run("apply --dry-run", plan)
                        .expect(0)
                        .error())
                .startsWith("Warning: The environment variable OPS_URL " + warning)
                .doesNotContain("s3cr3t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{type: slack, urlEnv: 'https://hooks.test/s3cr3t'}",
                "{type: slack, url: 'https://hooks.test/s3cr3t'}",
                "https://hooks.test/s3cr3t",
                "{type: teams, urlEnv: A}",
                "{type: slack, urlEnv: A, events: [fail]}"
            })
    void aBadSettingNamesItsLineAndNoUrl(String channel) {
        shell = new Shell(folder).withSandbox(shop());
        shell.write("upshift.yaml", "notifications:\n- " + channel);

        assertThat(shell.run("check --sandbox", folder.resolve("box")).expect(2).error())
                .containsPattern("line 2|yaml:2")
                .doesNotContain("s3cr3t");
    }
}
