package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.support.Deadline;
import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlineTest {
    private static final ZonedDateTime LATE_IN_BERLIN = ZonedDateTime.parse("2027-01-30T23:00:00+01:00[Europe/Berlin]");

    @ParameterizedTest
    @CsvSource({
        "1h30m, 2027-01-30T23:30:00Z",
        "23:30, 2027-01-30T22:30:00Z",
        "04:30, 2027-01-31T03:30:00Z",
        "2027-02-01T04:30, 2027-02-01T03:30:00Z",
        "2027-02-01T04:30:00Z, 2027-02-01T04:30:00Z",
        "2027-02-01T04:30-05:00, 2027-02-01T09:30:00Z"
    })
    void isADurationATimeOfDayOrAMoment(String typed, Instant meant) {
        assertThat(Deadline.parse(typed).seenFrom(LATE_IN_BERLIN)).isEqualTo(meant);
    }
}
