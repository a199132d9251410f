package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.MaintenanceSettings;
import dev.upshift.model.settings.RunSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaintenanceSettingsFileTest {
    @TempDir
    private Path folder;

    private RunSettings load(String section) throws IOException {
        return SettingsFile.load(Files.writeString(folder.resolve("upshift.yaml"), "maintenance:\n" + section), folder)
                .run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            days: [Mon], start: 22:00, end: 2:00              | MONDAY                       | PT4H
            days: [monday, THURS], start: "02:30", end: 24:00 | MONDAY THURSDAY              | PT21H30M
            days: [Sat - tue], start: 0:00, end: 24:00        | MONDAY TUESDAY SATURDAY SUNDAY | PT24H
            days: [Sun], start: 23:00, end: 00:00             | SUNDAY                       | PT1H
            """)
    void readsDaysAndTimesAsPeopleTypeThem(String keys, String days, Duration length) throws IOException {
        MaintenanceSettings.Window window = load("  timeZone: UTC\n  windows: [{" + keys + "}]")
                .maintenanceOrNone()
                .windows()
                .get(0);

        assertThat(Stream.of(DayOfWeek.values()).filter(window::opensOn).map(DayOfWeek::name))
                .containsExactly(days.split(" "));
        assertThat(window.length()).isEqualTo(length);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            windows: [{start: 10pm, end: 2:00}]                    | not a time from 0:00 to 24:00
            windows: [{start: 22, end: 2:00}]                      | not a time from 0:00 to 24:00
            windows: [{start: 22:00, end: 24:30}]                  | not a time from 0:00 to 24:00
            windows: [{start: 2:00, end: 02:00}]                   | the same time as the start
            windows: [{start: 24:00, end: 0:00}]                   | the same time as the start
            windows: [{days: [Mo], start: 1:00, end: 2:00}]        | not a day such as Mon
            windows: [{days: [Mon-], start: 1:00, end: 2:00}]      | not a day such as Mon
            windows: [{days: [], start: 1:00, end: 2:00}]          | would never open
            windows: [{start: 1:00, end: 2:00}]                    | has no 'timeZone'
            timeZone: Berlin                                       | not a known time zone
            freezes: [{from: 2027-01-02, to: 2027-01-01, reason: x}] | before the freeze's first day
            freezes: [{from: 2027-02-30, reason: x}]               | year-month-day
            freezes: [{from: +999999999-12-31, reason: x}]         | after the year 9999
            freezes: [{from: 2027-01-02}]                          | reason
            """)
    void refusesTheRestWithItsLine(String line, String why) {
        assertThatThrownBy(() -> load("  " + line))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContainingAll("upshift.yaml:2", why);
    }

    @Test
    void laterWindowsReplaceThePlansAndFreezesAddUp() throws IOException {
        RunSettings planned = load(
                "  timeZone: Asia/Tokyo\n  windows: [{start: 1:00, end: 2:00}]\n  freezes: [{from: 2027-01-01, reason: a}]");
        RunSettings moved = load("  timeZone: UTC\n  windows: [{start: 3:00, end: 5:00}]");

        MaintenanceSettings frozen = planned.overlaidWith(load("  freezes: [{from: 2027-02-01, reason: b}]"))
                .maintenanceOrNone();

        assertThat(frozen.zone()).hasToString("Asia/Tokyo");
        assertThat(frozen.windows()).isEqualTo(planned.maintenanceOrNone().windows());
        assertThat(frozen.freezes())
                .extracting(MaintenanceSettings.Freeze::reason)
                .containsExactly("a", "b");
        assertThat(planned.overlaidWith(moved).maintenanceOrNone().windows())
                .isEqualTo(moved.maintenanceOrNone().windows());
    }
}
