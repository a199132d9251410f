package dev.upshift.report.plan;

import dev.upshift.model.Durations;
import dev.upshift.model.Words;
import dev.upshift.plan.StepId;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.layout.Wrapper;
import dev.upshift.run.journal.RunEvent;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Shows a run's events as they happen. */
public final class Progress implements Consumer<RunEvent>, AutoCloseable {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
    private static final String CLEAR_LINE = "\r\033[K";

    /** Fits the narrowest usual terminal, where a line that wrapped could not be redrawn. */
    private static final int LIVE_WIDTH = 79;

    private final PrintWriter out;
    private final TextStyle style;
    private final Mode mode;
    private final ZoneId zone;
    private final String cluster;
    private final Map<StepId, String> titles = new HashMap<>();
    private final Map<StepId, String> running = new LinkedHashMap<>();

    public enum Mode {
        /** A line for every event, as a log wants it. */
        LINES,
        /** A line for each step that ends, and a last line that is redrawn to show the running steps. */
        LIVE,
        /** A line for each step that ends. */
        BRIEF
    }

    /** @param cluster put before each line, where several runs share the output */
    public Progress(PrintWriter out, TextStyle style, Mode mode, ZoneId zone, String cluster) {
        this.cluster = cluster;
        this.out = out;
        this.style = style;
        this.mode = mode;
        this.zone = zone;
    }

    @Override
    public void accept(RunEvent event) {
        StepId step = event.step();
        if (step != null && event.action() != null) {
            titles.put(step, ActionTitles.of(event.action()));
        }
        switch (event.type()) {
            case RUN_STARTED, STAGE_STARTED -> line(event, style.strong(event.message()));
            case STAGE_DONE -> line(event, style.good(event.message()));
            case STEP_STARTED -> ongoing(event, "start  ", titleOf(event));
            case CHANGE, PROGRESS, WAITING -> ongoing(event, "       ", event.message());
            case STEP_DONE -> done(event);
            case HANDOFF -> line(event, "  " + style.warning("due    ") + style.plain(titleOf(event)));
            case UNHEALTHY ->
                event.findings()
                        .forEach(finding ->
                                line(event, "  " + style.warning("unhealthy ") + style.plain(finding.summary())));
            case RECOVERED -> line(event, "  " + style.good(event.message()));
            case WARNING ->
                event.findings()
                        .forEach(finding ->
                                line(event, "  " + style.warning("warning ") + style.plain(finding.summary())));
            // The command itself says how the run ended.
            case PAUSED, FINISHED, FAILED -> running.clear();
        }
        redraw();
    }

    @Override
    public void close() {
        running.clear();
        redraw();
    }

    private void ongoing(RunEvent event, String mark, String message) {
        StepId step = event.step();
        // A step is named when it starts, and after that only if its lines could be taken for another step's.
        boolean named = step != null && !(mark.isBlank() && running.size() == 1 && running.containsKey(step));
        String state = (named ? step + ": " : "") + measures(event) + message;
        if (step != null) {
            running.remove(step);
            running.put(step, state);
        }
        if (mode == Mode.LINES || step == null) {
            line(event, "  " + mark + style.plain(state));
        }
    }

    private void done(RunEvent event) {
        running.remove(event.step());
        Duration elapsed = event.elapsed();
        String took = elapsed == null ? " (done already)" : " (" + Durations.roughly(elapsed) + ")";
        line(event, "  " + style.good("done") + "   " + style.plain(titleOf(event)) + style.faint(took));
    }

    /** Such as "[4m of about 12m, 2 of 6 nodes replaced] ". */
    private static String measures(RunEvent event) {
        List<String> parts = new ArrayList<>();
        if (event.elapsed() != null && event.elapsed().toMinutes() > 0 && event.estimate() != null) {
            parts.add(Durations.roughly(event.elapsed()) + " of about " + Durations.roughly(event.estimate()));
        }
        if (event.nodes() != null) {
            parts.add(event.nodes().replaced() + " of "
                    + Words.count(event.nodes().total(), "node") + " replaced");
        }
        return parts.isEmpty() ? "" : "[" + String.join(", ", parts) + "] ";
    }

    private String titleOf(RunEvent event) {
        return titles.getOrDefault(event.step(), String.valueOf(event.step()));
    }

    private void line(RunEvent event, String whole) {
        // A log keeps each event on one line, for grep.
        String text = mode != Mode.LIVE
                ? whole
                : String.join(
                        "\n" + " ".repeat(19),
                        Wrapper.fill(List.of(whole.split("(?<=\\S) (?=\\S)")), Wrapper.WIDTH - 10, Wrapper.WIDTH - 19));
        out.println((mode == Mode.LIVE ? CLEAR_LINE : "")
                + style.faint(TIME.format(event.at().atZone(zone)))
                + (cluster.isEmpty() ? "" : " " + style.strong(cluster)) + "  " + text);
    }

    private void redraw() {
        if (mode == Mode.LIVE) {
            String more = running.size() > 1 ? "(+" + (running.size() - 1) + ") " : "";
            String text = TextStyle.clean(running.values().stream()
                    .reduce((earlier, later) -> later)
                    .map(latest -> more + latest)
                    .orElse(""));
            out.print(CLEAR_LINE + text.substring(0, Math.min(text.length(), LIVE_WIDTH)));
        }
        out.flush();
    }
}
