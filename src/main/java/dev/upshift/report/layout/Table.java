package dev.upshift.report.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aligned columns, without rules. The last column wraps. Cells are given as plain text, and are cleaned. */
public final class Table {
    private static final String GAP = "   ";
    private static final int NARROWEST_WRAP = 24;

    private final List<String> headings;
    private final Set<Integer> rightAligned = new HashSet<>();
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        this.headings = List.of(headings);
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    /** For columns of numbers, counted from 0. */
    public Table alignRight(int... columns) {
        Arrays.stream(columns).forEach(rightAligned::add);
        return this;
    }

    public Table row(Object... cells) {
        if (cells.length != headings.size()) {
            throw new IllegalArgumentException(cells.length + " cells for the columns " + headings);
        }
        rows.add(Arrays.stream(cells)
                .map(cell -> TextStyle.clean(cell.toString()))
                .toList());
        return this;
    }

    List<String> lines(TextStyle style, int width) {
        List<String> lines = new ArrayList<>();
        int[] widths = IntStream.range(0, headings.size()).map(this::widthOf).toArray();
        layOut(headings, widths, width).forEach(line -> lines.add(style.faint(line)));
        rows.forEach(row -> lines.addAll(layOut(row, widths, width)));
        return lines;
    }

    private List<String> layOut(List<String> cells, int[] widths, int width) {
        int last = cells.size() - 1;
        String start = IntStream.range(0, last)
                .mapToObj(column -> padded(cells.get(column), column, widths[column]) + GAP)
                .collect(Collectors.joining());
        if (rightAligned.contains(last)) {
            return List.of(start + padded(cells.get(last), last, widths[last]));
        }
        int used = Wrapper.widthOf(start);
        List<String> lines = new ArrayList<>();
        for (String part : Wrapper.wrap(cells.get(last), Math.max(NARROWEST_WRAP, width - used))) {
            lines.add(((lines.isEmpty() ? start : " ".repeat(used)) + part).stripTrailing());
        }
        return lines;
    }

    private String padded(String cell, int column, int width) {
        String padding = " ".repeat(width - Wrapper.widthOf(cell));
        return rightAligned.contains(column) ? padding + cell : cell + padding;
    }

    private int widthOf(int column) {
        return Stream.concat(Stream.of(headings), rows.stream())
                .mapToInt(row -> Wrapper.widthOf(row.get(column)))
                .max()
                .orElse(0);
    }
}
