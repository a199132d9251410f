package dev.upshift.report.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A report being written, from top to bottom. All that goes in is cleaned, and prose is wrapped. */
public final class Page {
    private static final int INDENT = 2;

    /** Upshift's own prose indents each line that it continues on. Any other line break came in with a name. */
    private static final Pattern FOREIGN_BREAK = Pattern.compile("\\r|\\n(?!  )");

    private final TextStyle style;
    private final List<String> lines;
    private final int margin;

    public Page(TextStyle style) {
        this(style, new ArrayList<>(), 0);
    }

    private Page(TextStyle style, List<String> lines, int margin) {
        this.style = style;
        this.lines = lines;
        this.margin = margin;
    }

    public TextStyle style() {
        return style;
    }

    /** The same page, with a deeper margin. */
    public Page indented() {
        return indented(INDENT);
    }

    public Page indented(int columns) {
        return new Page(style, lines, margin + columns);
    }

    /** The columns to the right of the margin. */
    public int width() {
        return Wrapper.WIDTH - margin;
    }

    /** One empty line: never two, and none at the top. */
    public Page gap() {
        if (!lines.isEmpty() && !lines.get(lines.size() - 1).isEmpty()) {
            lines.add("");
        }
        return this;
    }

    /** Writes a heading, and returns the page indented under it. */
    public Page section(String heading) {
        return gap().text(heading, style::strong).indented();
    }

    public Page text(String prose) {
        return text(prose, style::plain);
    }

    /** @param emphasis one of {@link #style}'s methods */
    public Page text(String prose, UnaryOperator<String> emphasis) {
        wrap(prose, width()).forEach(line -> add(emphasis.apply(line)));
        return this;
    }

    public Page bullet(String prose) {
        return labelled("- ", style::plain, prose);
    }

    /** A label, and prose that starts {@code column} columns from the margin. */
    public Page field(String label, int column, String prose) {
        return labelled(padded(label, column), style::faint, prose);
    }

    /** Prose that hangs to the right of its label. The label's trailing spaces are the gap. */
    public Page labelled(String label, UnaryOperator<String> emphasis, String prose) {
        return hanging(label, emphasis, wrap(prose, width() - Wrapper.widthOf(label)));
    }

    /** Lines for a shell or an editor, under a label. They are never wrapped. */
    public Page code(String label, int column, List<String> code) {
        List<String> styled = code.stream()
                .flatMap(line -> line.isEmpty() ? Stream.of(line) : line.lines())
                .map(line -> line.startsWith("#") ? style.faint(line) : style.command(line))
                .toList();
        return hanging(padded(label, column), style::faint, styled);
    }

    public Page table(Table table) {
        table.lines(style, width()).forEach(this::add);
        return this;
    }

    /** A section that is only a table. It is left out if the table has no rows. */
    public void section(String heading, Table table) {
        if (!table.isEmpty()) {
            section(heading).table(table);
        }
    }

    private static List<String> wrap(String prose, int width) {
        return Wrapper.wrap(
                FOREIGN_BREAK
                        .matcher(prose.stripTrailing())
                        .replaceAll(found -> Matcher.quoteReplacement(TextStyle.clean(found.group()))),
                width);
    }

    private Page hanging(String label, UnaryOperator<String> emphasis, List<String> body) {
        String word = label.stripTrailing();
        String start = emphasis.apply(word) + label.substring(word.length());
        for (String line : body) {
            add(start + line);
            start = " ".repeat(Wrapper.widthOf(start));
        }
        return this;
    }

    public static String padded(String label, int column) {
        return label + " ".repeat(Math.max(label.isEmpty() ? 0 : 1, column - Wrapper.widthOf(label)));
    }

    private void add(String line) {
        lines.add((" ".repeat(margin) + line).stripTrailing());
    }

    /** The whole page, with a final newline. */
    @Override
    public String toString() {
        return String.join("\n", lines).stripTrailing() + "\n";
    }
}
