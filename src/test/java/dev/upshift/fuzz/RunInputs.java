package dev.upshift.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.signals.Verdicts;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.ClockTime;
import dev.upshift.model.settings.DayRange;
import dev.upshift.model.settings.MaintenanceSettings;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.port.HealthPort.Sample;
import dev.upshift.port.PrometheusPort;
import dev.upshift.run.StageBaseline;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.store.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** What a run reads from the cluster and from its settings. Each is also used, since a bad value may fail only then. */
final class RunInputs {
    private static final Instant NOW = Instant.parse("2027-03-27T12:00:00Z");
    private static final PrometheusCheck CHECK =
            new PrometheusCheck(null, null, null, "ws-1", null, "up", BigDecimal.ZERO, BigDecimal.ONE);

    private RunInputs() {}

    static void prometheusAnswer(byte[] bytes) {
        String body = new String(bytes, UTF_8);
        if (Verdicts.of(CHECK, new PrometheusPort.Answer(200, body)).equals(Sample.GOOD)) {
            assertThat(Json.objectIn(body).orElseThrow().at("/data/result")).isNotEmpty();
        }
        assertThat(Verdicts.of(CHECK, new PrometheusPort.Answer(503, body))).isNotEqualTo(Sample.GOOD);
    }

    static void healthBaseline(byte[] bytes) {
        StageBaseline.Stored stored;
        try {
            stored = Json.MAPPER.readValue(bytes, StageBaseline.Stored.class);
        } catch (JacksonException e) {
            throw new UpshiftException(Reason.BAD_FILE, "A run treats this Secret as missing.", "", e);
        }
        if (stored != null) {
            Baseline merged = Baseline.EMPTY.plus(stored.baseline()).followedBy(stored.baseline());
            merged.healthy().stream().sorted().forEach(merged::missingPodsOf);
            assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(merged), Baseline.class))
                    .isEqualTo(merged);
        }
    }

    static void lease(byte[] bytes) {
        LeaseNote note = LeaseNote.parse(new String(bytes, UTF_8));
        note.unfinished();
        note.hasEmptiedGroups();
        note.findings("upshift apply --abandon");
        assertThat(note.changes()).hasSizeLessThanOrEqualTo(note.brackets().size());
        assertThat(note.withoutSoak().soak()).isEmpty();
        note.abandoned();
        assertThat(LeaseNote.parse(Json.MAPPER.writeValueAsString(note))).isEqualTo(note);
    }

    /** The lines are a time zone, days, a start and an end. */
    static void window(byte[] bytes) {
        List<String> lines = Stream.concat(new String(bytes, UTF_8).lines(), Stream.generate(() -> ""))
                .limit(4)
                .toList();
        MaintenanceCalendar calendar = new MaintenanceCalendar(typed(() -> new MaintenanceSettings(
                lines.get(0),
                List.of(new MaintenanceSettings.Window(
                        List.of(new DayRange(lines.get(1))), new ClockTime(lines.get(2)), new ClockTime(lines.get(3)))),
                List.of())));
        Duration work = Duration.ofMinutes(1);
        assertThat(calendar.nextFor(NOW, work))
                .hasValueSatisfying(
                        next -> assertThat(calendar.allows(next.start(), work)).isTrue());
    }

    static void canarySize(byte[] bytes) {
        CanarySize size = typed(() -> CanarySize.parse(new String(bytes, UTF_8)));
        assertThat(CanarySize.parse(size.toString())).isEqualTo(size);
        assertThat(size.of(450)).isBetween(size.isNone() ? 0 : 1, 450);
    }

    static void amiRelease(byte[] bytes) {
        String release = new String(bytes, UTF_8);
        NodegroupAmi.dateOf(release)
                .ifPresent(date -> assertThat(release.replace(".", ""))
                        .endsWith(date.toString().replace("-", "")));
    }

    /** As the reader of the settings treats a constructor's refusal. */
    private static <T> T typed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            assertThat(e).isNotInstanceOf(NumberFormatException.class);
            throw new UpshiftException(Reason.BAD_SETTINGS, "The value is refused.", "", e);
        }
    }
}
