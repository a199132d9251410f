package dev.upshift.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.formats.SamplePlans;
import dev.upshift.formats.Schemas;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.Target;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.settings.NotificationChannel;
import dev.upshift.plan.Action;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.store.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The cases that would take a large fleet, or exact timing, to reach through a command. */
class AnnouncerTest {
    private static final String RESUME = "upshift apply plan.json";

    private final Receiver receiver = new Receiver();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Notifier notifier = new Notifier(Map.of("OPS_URL", receiver.url()), warnings::add, () -> false);

    @BeforeEach
    void openTheChannel() {
        notifier.allow(Notifier.Permission.SEND);
        notifier.open(List.of(new NotificationChannel(NotificationChannel.Type.WEBHOOK, "OPS_URL", List.of())));
    }

    @AfterEach
    void stopTheServer() {
        receiver.close();
        assertThat(warnings).isEmpty();
    }

    private static RunEvent event(RunEvent.Type type, @Nullable Action action) {
        return new RunEvent(
                Instant.EPOCH,
                type,
                "0123456789ab",
                new StageId("1.36"),
                new StepId("1.36/step"),
                "Text.",
                action,
                null,
                null,
                null,
                null,
                List.of(),
                null);
    }

    @Test
    void eachSpellOfBadHealthIsAnnouncedOnceWithItsOwnId() {
        ApplyAnnouncer announcer = new ApplyAnnouncer(notifier, RESUME);

        Stream.of(RunEvent.Type.UNHEALTHY, RunEvent.Type.UNHEALTHY, RunEvent.Type.RECOVERED, RunEvent.Type.UNHEALTHY)
                .forEach(type -> announcer.accept(event(type, null)));
        announcer.cutOff(null);
        announcer.failed(new Problem(Reason.BLOCKED, "Too late.", ""));

        assertThat(receiver.events()).containsExactly("unhealthy", "recovered", "unhealthy", "paused");
        assertThat(receiver.requests())
                .extracting(request -> request.json().path("id"))
                .doesNotHaveDuplicates();
    }

    @Test
    void aManualStepIsAnnouncedAtOnceIfOtherStepsGoOn() {
        ApplyAnnouncer announcer = new ApplyAnnouncer(notifier, RESUME);
        Action.Handoff handoff = SamplePlans.everything()
                .actions(Action.Handoff.class)
                .findFirst()
                .orElseThrow();

        announcer.accept(event(RunEvent.Type.HANDOFF, handoff));
        Stream.of(RunEvent.Type.PROGRESS, RunEvent.Type.PROGRESS, RunEvent.Type.STEP_DONE)
                .forEach(type -> announcer.accept(event(type, null)));
        announcer.ended(new Outcome(Outcome.Kind.STOPPED, "Stopped on request."));

        assertThat(receiver.events()).containsExactly("manual-step", "paused");
        assertThat(receiver.requests()
                        .get(0)
                        .json()
                        .at("/data/manualSteps/0/edit/0")
                        .asString())
                .isEqualTo(handoff.edit().get(0));
        assertThat(receiver.last().at("/data/manualSteps")).isEmpty();
    }

    @Test
    void aLargeFleetInTroubleFloodsNobody() {
        List<Fleet.Member> members = IntStream.range(0, 200)
                .mapToObj(number -> new Fleet.Member(
                        "c" + number, new Target.Eks("shop", "eu-west-1", null, null), null, null, null))
                .toList();
        FleetAnnouncer announcer = new FleetAnnouncer(notifier, RESUME, false);
        announcer.about(
                new Campaign(
                        KubeVersion.parse("1.36"),
                        new Fleet(List.of(new Fleet.Wave("all", Duration.ZERO, members))),
                        Map.of()),
                "0".repeat(64));

        for (Fleet.Member member : members) {
            Stream.of(
                            RunEvent.Type.CHANGE,
                            RunEvent.Type.STAGE_DONE,
                            RunEvent.Type.UNHEALTHY,
                            RunEvent.Type.RECOVERED,
                            RunEvent.Type.FAILED)
                    .forEach(type -> announcer.accept(member, event(type, null)));
        }
        announcer.cutOff(null);

        assertThat(receiver.events().stream().collect(Collectors.groupingBy(name -> name, Collectors.counting())))
                .isEqualTo(Map.of(
                        "started",
                        1L,
                        "wave-started",
                        1L,
                        "unhealthy",
                        5L,
                        "recovered",
                        5L,
                        "failed",
                        5L,
                        "paused",
                        1L));
        assertThat(receiver.requests().get(2).json().path("subject").asString()).isEqualTo("c0");
        assertThat(receiver.last().at("/data/scope/sandbox").asBoolean()).isFalse();
    }

    @Test
    void aHugeFailureIsCutToEachLimitAndKeepsItsCommands() {
        String huge = "<!channel>&\uD83D\uDE80".repeat(2000);
        Problem problem = new Problem(
                Reason.BLOCKED,
                huge,
                huge,
                Collections.nCopies(
                        100, Finding.blocker(RuleId.TEMPORARY_CHANGE).saying(huge, "Fix it.")),
                new LeftBehind(Collections.nCopies(100, new LeftBehind.Change(huge, true)), "upshift apply --abandon"),
                List.of());
        Notification failure = Notification.failed(
                new Scope("<!here>\n", null, false, null, null, null, null, null, null), problem, RESUME);

        assertThat(NotificationText.forSlack(failure))
                .hasSizeLessThanOrEqualTo(4000)
                .startsWith("Upshift has failed: cluster &lt;!here&gt;\\n\n")
                .doesNotContainPattern("[<>]|&(?!amp;|lt;|gt;)|\\p{Cs}")
                .contains("Still down because of Upshift")
                .endsWith("Go on: " + RESUME + "\nRestore: upshift apply --abandon");
        String event = Payload.cloudEvent(failure, 1, Instant.EPOCH).json();
        JsonNode data = Json.MAPPER.readTree(event).path("data");
        assertThat(event.getBytes(UTF_8).length).isLessThanOrEqualTo(64 * 1024);
        assertThat(Schemas.violations(data.toString())).isEmpty();
        assertThat(data.path("truncated").asBoolean()).isTrue();
        assertThat(data.at("/leftBehind/command").asString()).isEqualTo("upshift apply --abandon");
    }
}
