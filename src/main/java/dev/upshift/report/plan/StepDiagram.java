package dev.upshift.report.plan;

import static java.util.Objects.requireNonNull;

import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A stage's steps laid out from top to bottom, each one row below the last of those that it needs. */
record StepDiagram(int width, int height, List<Box> boxes, List<Arrow> arrows) {
    private static final int BOX_WIDTH = 216;
    private static final int BOX_HEIGHT = 28;
    private static final int COLUMN = BOX_WIDTH + 16;
    private static final int ROW = BOX_HEIGHT + 26;
    private static final int LONGEST_LABEL = 29;

    /**
     * {@code kind} is {@code final} for a step that is irreversible or ends a rollback window, {@code theirs} for a
     * manual step, else {@code plain}.
     */
    record Box(String id, String label, String kind, int x, int y) {}

    /** {@code path} is SVG's. */
    record Arrow(String path) {}

    static StepDiagram of(List<Step> steps) {
        Map<StepId, Integer> rowOf = new HashMap<>();
        Map<Integer, List<Step>> rows = new TreeMap<>();
        for (Step step : steps) {
            int row = step.needs().stream()
                    .mapToInt(need -> rowOf.getOrDefault(need, -1) + 1)
                    .max()
                    .orElse(0);
            rowOf.put(step.id(), row);
            rows.computeIfAbsent(row, unused -> new ArrayList<>()).add(step);
        }
        int width = COLUMN * rows.values().stream().mapToInt(List::size).max().orElse(1);
        Map<StepId, Box> boxes = new LinkedHashMap<>();
        rows.forEach((row, members) -> {
            int x = (width - COLUMN * members.size() + COLUMN - BOX_WIDTH) / 2;
            for (Step step : members) {
                boxes.put(step.id(), new Box(step.id().text(), label(step), kind(step), x, row * ROW + 1));
                x += COLUMN;
            }
        });
        List<Arrow> arrows = steps.stream()
                .flatMap(step -> step.needs().stream()
                        .filter(boxes::containsKey)
                        .map(need -> arrow(requireNonNull(boxes.get(need)), requireNonNull(boxes.get(step.id())))))
                .toList();
        return new StepDiagram(width, (rows.size() - 1) * ROW + BOX_HEIGHT + 2, List.copyOf(boxes.values()), arrows);
    }

    private static Arrow arrow(Box from, Box to) {
        int fromX = from.x() + BOX_WIDTH / 2;
        int toX = to.x() + BOX_WIDTH / 2;
        int fromY = from.y() + BOX_HEIGHT;
        int middle = (fromY + to.y()) / 2;
        return new Arrow("M" + fromX + " " + fromY + " C" + fromX + " " + middle + " " + toX + " " + middle + " " + toX
                + " " + to.y());
    }

    private static String label(Step step) {
        String id = step.id().text().replaceFirst("^" + Pattern.quote(step.stage() + "/"), "");
        return id.length() <= LONGEST_LABEL ? id : "\u2026" + id.substring(id.length() - LONGEST_LABEL + 1);
    }

    private static String kind(Step step) {
        if (step.action() instanceof Action.Handoff) {
            return "theirs";
        }
        return step.endsWayBack() == null ? "plain" : "final";
    }
}
