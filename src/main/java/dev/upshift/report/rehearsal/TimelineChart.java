package dev.upshift.report.rehearsal;

import dev.upshift.model.Durations;
import dev.upshift.run.Rehearsal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * A rehearsal laid out for SVG: a bar for each step, and under them the ready replicas, on one axis of time.
 *
 * @param replicas the points of a polygon
 */
public record TimelineChart(
        int width,
        int height,
        int left,
        int top,
        int floor,
        List<Bar> bars,
        List<Tick> ticks,
        String replicas,
        int most,
        int fewest) {
    private static final int LABELS = 330;
    private static final int PLOT = 640;
    private static final int MARGIN = 30;
    private static final int ROW = 18;
    private static final int REPLICAS_HEIGHT = 110;
    private static final int TICKS = 6;

    record Bar(String label, String time, int x, int y, int width, boolean done) {}

    record Tick(int x, String label) {}

    public static TimelineChart of(Rehearsal rehearsal) {
        long seconds = Math.max(1, rehearsal.took().toSeconds());
        ToIntFunction<Duration> place = time -> LABELS + (int) (PLOT * time.toSeconds() / seconds);
        List<Bar> bars = new ArrayList<>();
        for (Rehearsal.StepTime step : rehearsal.steps()) {
            int x = place.applyAsInt(step.start());
            String time = Durations.roughly(step.end().minus(step.start()));
            int width = Math.max(2, place.applyAsInt(step.end()) - x);
            bars.add(new Bar(step.step().text(), time, x, ROW * bars.size(), width, step.done()));
        }
        int top = ROW * (bars.size() + 1);
        int floor = top + REPLICAS_HEIGHT;
        IntSummaryStatistics ready = rehearsal.readyReplicas().stream()
                .mapToInt(Rehearsal.Sample::ready)
                .summaryStatistics();
        StringJoiner points = new StringJoiner(" ");
        int level = floor;
        for (Rehearsal.Sample sample : rehearsal.readyReplicas()) {
            int x = place.applyAsInt(sample.at());
            points.add(x + "," + level);
            level = floor - REPLICAS_HEIGHT * sample.ready() / Math.max(1, ready.getMax());
            points.add(x + "," + level);
        }
        points.add((LABELS + PLOT) + "," + level).add((LABELS + PLOT) + "," + floor);
        List<Tick> ticks = IntStream.rangeClosed(0, TICKS)
                .mapToObj(tick -> new Tick(
                        LABELS + PLOT * tick / TICKS,
                        Durations.roughly(rehearsal.took().multipliedBy(tick).dividedBy(TICKS))))
                .toList();
        return new TimelineChart(
                LABELS + PLOT + MARGIN,
                floor + MARGIN,
                LABELS,
                top,
                floor,
                bars,
                ticks,
                points.toString(),
                ready.getMax(),
                ready.getMin());
    }
}
