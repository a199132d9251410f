package dev.upshift.report.layout;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Markdown page being written. All that goes in is text: nothing in it can become markup, a link or a mention. */
public final class Markdown {
    private static final Pattern MARKUP =
            Pattern.compile("[\\\\`*\\[\\]|~#$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[-+=]|(?<=^\\d{1,9})[.)](?= )");
    private static final Pattern BACKTICKS = Pattern.compile("`+");
    private static final int SHORTEST_FENCE = 3;

    /** An empty comment splits the text where GitHub would find a mention or a link in it. */
    public static final String SPLIT = "<!---->";

    private final List<String> blocks = new ArrayList<>();

    public Markdown heading(int level, String text) {
        return block("#".repeat(level) + " " + escape(text));
    }

    public Markdown heading(int level, String text, String linked, @Nullable String url) {
        String rest = url == null
                ? escape(linked)
                : "[" + escape(linked) + "](" + url.replaceAll("[\\s<>()\\\\\\p{Cntrl}]", "") + ")";
        return block("#".repeat(level) + " " + escape(text) + " " + rest);
    }

    /** A list of items that are Markdown already, and may have several lines. */
    public Markdown markedBullets(List<String> items) {
        return block(items.stream()
                .map(item -> item.lines()
                        .map(line -> TextStyle.clean(line.replace("\t", "    ")))
                        .collect(joining("\n  ", "- ", ""))
                        .replaceAll("(?m)^ +$", ""))
                .collect(joining("\n")));
    }

    public Markdown text(String text) {
        return block(escape(text));
    }

    public Markdown labelled(String label, String text) {
        return block("**" + escape(label) + ":** " + escape(text));
    }

    public Markdown bullets(List<String> items) {
        return block(items.stream().map(item -> "- " + escape(item)).collect(joining("\n")));
    }

    public Markdown table(List<String> headings, List<List<String>> rows) {
        String rule = "|" + "---|".repeat(headings.size());
        return block(Stream.concat(Stream.of(row(headings), rule), rows.stream().map(Markdown::row))
                .collect(joining("\n")));
    }

    public Markdown code(List<String> lines) {
        String code =
                lines.stream().flatMap(String::lines).map(TextStyle::clean).collect(joining("\n"));
        int longest = BACKTICKS
                .matcher(code)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(SHORTEST_FENCE, longest + 1));
        return block(fence + "\n" + code + "\n" + fence);
    }

    public static String escape(String text) {
        return MARKUP.matcher(TextStyle.clean(text).strip())
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replaceAll("(@|://|\\bwww\\.)(?=\\w)", "$1" + SPLIT);
    }

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::escape).collect(joining(" | ", "| ", " |"));
    }

    private Markdown block(String markdown) {
        if (!markdown.isEmpty()) {
            blocks.add(markdown);
        }
        return this;
    }

    @Override
    public String toString() {
        return String.join("\n\n", blocks) + "\n";
    }
}
