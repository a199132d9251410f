package dev.upshift.report.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Breaks prose into lines. It never breaks a word, so names and ARNs can be copied, nor a `command` that would fit. */
public final class Wrapper {
    /** The width of every report. It is fixed, so that a report reads the same in a terminal, a log and a review. */
    public static final int WIDTH = 80;

    private static final Pattern WORD_OR_COMMAND =
            Pattern.compile("[^ `]*+`[^`]++`[^ ]*+|'(?:upshift|aws|kubectl) [^']++'[^ ]*+|[^ ]++");
    private static final Pattern COLOUR_CODE = Pattern.compile("\\e\\[[0-9;]*m");

    private Wrapper() {}

    /** At least one line, each {@linkplain TextStyle#clean clean}. The text's own line breaks and indents are kept. */
    public static List<String> wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        text.stripTrailing().lines().map(TextStyle::clean).forEach(line -> lines.addAll(wrapLine(line, width)));
        return lines.isEmpty() ? List.of("") : lines;
    }

    private static List<String> wrapLine(String line, int width) {
        if (widthOf(line) <= width) {
            return List.of(line);
        }
        String indent = " ".repeat(line.length() - line.stripLeading().length());
        int room = width - indent.length();
        List<String> words = WORD_OR_COMMAND
                .matcher(line)
                .results()
                .map(java.util.regex.MatchResult::group)
                .flatMap(word -> widthOf(word) <= room ? Stream.of(word) : Arrays.stream(word.split(" +")))
                .toList();
        return fill(words, room, room).stream().map(filled -> indent + filled).toList();
    }

    /** Puts as many pieces on each line as fit, with a space between them. */
    public static List<String> fill(List<String> pieces, int firstWidth, int laterWidth) {
        List<String> lines = new ArrayList<>();
        String line = "";
        for (String piece : pieces) {
            if (line.isEmpty()) {
                line = piece;
            } else if (widthOf(line) + 1 + widthOf(piece) <= (lines.isEmpty() ? firstWidth : laterWidth)) {
                line += " " + piece;
            } else {
                lines.add(line);
                line = piece;
            }
        }
        lines.add(line);
        return lines;
    }

    /** Colour takes no room. */
    public static int widthOf(String text) {
        String visible = COLOUR_CODE.matcher(text).replaceAll("");
        return visible.codePointCount(0, visible.length());
    }
}
