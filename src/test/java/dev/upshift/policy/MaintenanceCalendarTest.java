package dev.upshift.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.settings.ClockTime;
import dev.upshift.model.settings.DayRange;
import dev.upshift.model.settings.MaintenanceSettings;
import dev.upshift.model.settings.MaintenanceSettings.Freeze;
import dev.upshift.model.settings.MaintenanceSettings.Window;
import dev.upshift.policy.MaintenanceCalendar.Span;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceCalendarTest {
    private static final String BERLIN = "Europe/Berlin";

    private static Window window(String days, String start, String end) {
        return new Window(List.of(new DayRange(days)), new ClockTime(start), new ClockTime(end));
    }

    private static MaintenanceCalendar calendar(List<Freeze> freezes, Window... windows) {
        return new MaintenanceCalendar(new MaintenanceSettings(BERLIN, List.of(windows), freezes));
    }

    private static Instant at(String time) {
        return OffsetDateTime.parse(time).toInstant();
    }

    private static Span span(String start, String end) {
        return new Span(at(start), at(end));
    }

    @ParameterizedTest
    @CsvSource({
        // Across midnight, a window belongs to the day on which it opens.
        "Mon, 22:00, 2:00, 2027-01-04T01:00+01:00, 2027-01-04T22:00+01:00, 2027-01-05T02:00+01:00",
        "Mon, 22:00, 2:00, 2027-01-05T01:00+01:00, 2027-01-05T01:00+01:00, 2027-01-05T02:00+01:00",
        "Mon, 22:00, 2:00, 2027-01-05T02:00+01:00, 2027-01-11T22:00+01:00, 2027-01-12T02:00+01:00",
        "Mon, 24:00, 4:00, 2027-01-04T12:00+01:00, 2027-01-05T00:00+01:00, 2027-01-05T04:00+01:00",
        "Sat-Mon, 0:00, 24:00, 2027-01-05T12:00+01:00, 2027-01-09T00:00+01:00, 2027-01-12T00:00+01:00",
        // On 28 March the clock skips from 2:00 to 3:00.
        "Sat, 22:00, 4:00, 2027-03-27T12:00+01:00, 2027-03-27T22:00+01:00, 2027-03-28T04:00+02:00",
        "Sun, 2:30, 5:00, 2027-03-27T12:00+01:00, 2027-03-28T03:00+02:00, 2027-03-28T05:00+02:00",
        "Sun, 2:00, 3:00, 2027-03-27T12:00+01:00, 2027-04-04T02:00+02:00, 2027-04-04T03:00+02:00",
        // On 31 October it goes back from 3:00 to 2:00.
        "Sun, 2:30, 4:00, 2027-10-30T12:00+02:00, 2027-10-31T02:30+02:00, 2027-10-31T04:00+01:00",
        "Sun, 1:00, 2:30, 2027-10-30T12:00+02:00, 2027-10-31T01:00+02:00, 2027-10-31T02:30+02:00",
        "Sun, 1:00, 2:30, 2027-10-31T02:10+01:00, 2027-11-07T01:00+01:00, 2027-11-07T02:30+01:00"
    })
    void findsThePresentOrTheNextWindow(
            String days, String start, String end, String now, String opens, String closes) {
        assertThat(calendar(List.of(), window(days, start, end)).openFrom(at(now)))
                .isEqualTo(span(opens, closes));
    }

    @Test
    void windowsThatTouchOrOverlapCountAsOne() {
        MaintenanceCalendar calendar = calendar(
                List.of(),
                window("Mon", "22:00", "24:00"),
                window("Tue", "0:00", "3:00"),
                window("Mon", "23:00", "1:00"));

        assertThat(calendar.longestWindow()).contains(Duration.ofHours(5));
        assertThat(calendar.allows(at("2027-01-04T23:00+01:00"), Duration.ofHours(4)))
                .isTrue();
        assertThat(calendar.allows(at("2027-01-04T23:01+01:00"), Duration.ofHours(4)))
                .isFalse();
        assertThat(calendar.nextFor(at("2027-01-04T12:00+01:00"), Duration.ofHours(5)))
                .isEmpty();
        assertThat(calendar(List.of(), window("Mon-Sun", "0:00", "24:00")).restricts())
                .isFalse();
    }

    @Test
    void aFreezeCoversWholeDaysInTheTimeZoneOfTheWindows() {
        MaintenanceCalendar calendar = calendar(
                List.of(new Freeze(LocalDate.of(2027, 1, 5), LocalDate.of(2027, 1, 6), "Sale")),
                window("Mon-Sun", "22:00", "3:00"));
        Instant noon = at("2027-01-04T12:00+01:00");

        assertThat(calendar.nextFor(noon, Duration.ofHours(2)))
                .contains(span("2027-01-04T22:00+01:00", "2027-01-05T00:00+01:00"));
        assertThat(calendar.nextFor(noon, Duration.ofHours(3)))
                .contains(span("2027-01-07T00:00+01:00", "2027-01-07T03:00+01:00"));
    }

    @Test
    void agreesWithAClockThatIsReadEveryMinute() {
        // Each zone changes its clock within five days: by half an hour on Lord Howe, and at midnight in Santiago.
        List<ZonedDateTime> starts = Stream.of(
                        "2027-03-24T00:00+01:00[Europe/Berlin]",
                        "2027-10-27T00:00+02:00[Europe/Berlin]",
                        "2027-03-31T00:00+11:00[Australia/Lord_Howe]",
                        "2027-03-31T00:00-03:00[America/Santiago]",
                        "2027-09-01T00:00-04:00[America/Santiago]")
                .map(ZonedDateTime::parse)
                .toList();
        int allowed = 0;
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            ZonedDateTime start = starts.get(seed % starts.size());
            Oracle oracle = new Oracle(random, start);
            MaintenanceCalendar calendar = new MaintenanceCalendar(oracle.settings);
            for (int sample = 0; sample < 50; sample++) {
                // The windows lie around midnight, so every second sample is taken there.
                int quarter = sample % 2 == 0
                        ? random.nextInt(7 * 24 * 4)
                        : (24 * random.nextInt(7) + 22) * 4 + random.nextInt(8 * 4);
                int minute = 15 * quarter + random.nextInt(2);
                int minutes = 1 + random.nextInt(300);
                Instant now = start.plusMinutes(minute).toInstant();
                Duration work = Duration.ofMinutes(minutes);
                int first = oracle.firstFit(minute, minutes);
                String story = "seed %d, %s at %s with %s".formatted(seed, work, now, oracle.settings);

                assertThat(calendar.allows(now, work)).as(story).isEqualTo(first == minute);
                if (!calendar.hasNoWindowFor(work)) {
                    assertThat(calendar.nextFor(now, work).map(Span::start))
                            .as(story)
                            .contains(start.plusMinutes(first).toInstant());
                }
                allowed += first == minute ? 1 : 0;
            }
        }
        assertThat(allowed).isBetween(100, 1900);
    }

    /** Makes random settings, and reads the latest time that a wall clock has shown, minute by minute. */
    private static final class Oracle {
        private static final int DAY = 24 * 60;

        private final MaintenanceSettings settings;
        private final BitSet open = new BitSet();

        Oracle(Random random, ZonedDateTime start) {
            BitSet week = new BitSet();
            List<Window> windows = new ArrayList<>();
            for (int count = 1 + random.nextInt(3); count > 0; count--) {
                int firstDay = random.nextInt(7);
                int days = 1 + random.nextInt(7);
                int opens = (22 * 60 + 30 * random.nextInt(12)) % DAY;
                int length = 30 * (1 + random.nextInt(10));
                windows.add(window(
                        DayOfWeek.MONDAY.plus(firstDay) + "-" + DayOfWeek.MONDAY.plus(firstDay + days - 1L),
                        clock(opens),
                        clock((opens + length - 1) % DAY + 1)));
                for (int day = firstDay; day < firstDay + days; day++) {
                    for (int minute = 0; minute < length; minute++) {
                        week.set((day * DAY + opens + minute) % (7 * DAY));
                    }
                }
            }
            List<LocalDate> frozen = random.ints(random.nextInt(3), 0, 8)
                    .mapToObj(start.toLocalDate()::plusDays)
                    .toList();
            settings = new MaintenanceSettings(
                    start.getZone().getId(),
                    windows,
                    frozen.stream().map(day -> new Freeze(day, null, "Sale")).toList());
            LocalDateTime shown = start.toLocalDateTime();
            for (int minute = 0; minute < 24 * DAY; minute++) {
                LocalDateTime read = start.plusMinutes(minute).toLocalDateTime();
                shown = read.isAfter(shown) ? read : shown;
                int ofWeek = (shown.getDayOfWeek().getValue() - 1) * DAY + shown.getHour() * 60 + shown.getMinute();
                open.set(minute, week.get(ofWeek) && !frozen.contains(shown.toLocalDate()));
            }
        }

        /** The first minute from this one that starts enough open minutes, or -1. */
        int firstFit(int from, int minutes) {
            int first = open.nextSetBit(from);
            while (first >= 0 && open.nextClearBit(first) - first < minutes) {
                first = open.nextSetBit(open.nextClearBit(first));
            }
            return first;
        }

        private static String clock(int minute) {
            return String.format(Locale.ROOT, "%d:%02d", minute / 60, minute % 60);
        }
    }
}
