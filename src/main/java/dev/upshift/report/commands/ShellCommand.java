package dev.upshift.report.commands;

import dev.upshift.model.Words;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.layout.Wrapper;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One command for bash or zsh. Arguments are quoted, so the shell never interprets their content. */
public final class ShellCommand {
    private static final Pattern ACTIVE_IN_DOUBLE_QUOTES = Pattern.compile("[\"$`\\\\!]");
    private static final String CONTINUED = " \\";
    private static final String HANGING = "  ";

    /** Shell text that stays together on a line. */
    private final List<String> pieces = new ArrayList<>();

    private ShellCommand() {}

    static ShellCommand of(String... words) {
        return new ShellCommand().words(words);
    }

    /** The words as one line, however long, so that it can be copied whole. */
    public static String line(List<String> words) {
        return words.stream().map(ShellCommand::quote).collect(Collectors.joining(" "));
    }

    /** Quotes the word for the shell, using only printable characters. */
    public static String quote(String word) {
        if (!word.codePoints().allMatch(TextStyle::isPrintable)) {
            return word.codePoints().mapToObj(ShellCommand::escaped).collect(Collectors.joining("", "$'", "'"));
        }
        if (word.contains("'") && !ACTIVE_IN_DOUBLE_QUOTES.matcher(word).find()) {
            return '"' + word + '"';
        }
        return Words.quoted(word);
    }

    private static String escaped(int point) {
        String character = Character.toString(point);
        if (point == '\'' || point == '\\') {
            return "\\" + character;
        }
        if (TextStyle.isPrintable(point)) {
            return character;
        }
        return point == '\n'
                ? "\\n"
                : HexFormat.of().withPrefix("\\x").formatHex(character.getBytes(StandardCharsets.UTF_8));
    }

    ShellCommand words(String... words) {
        return words(List.of(words));
    }

    ShellCommand words(List<String> words) {
        words.forEach(word -> pieces.add(quote(word)));
        return this;
    }

    /** Left out if there is no value. */
    ShellCommand option(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String text = value.toString();
        return shell(name + (text.startsWith("-") ? "=" : " ") + quote(text));
    }

    ShellCommand flag(String name, boolean given) {
        return given ? shell(name) : this;
    }

    /** Text that the shell is meant to expand. Nothing from a cluster or a file may be in it unquoted. */
    ShellCommand shell(String text) {
        pieces.add(text);
        return this;
    }

    ShellCommand savedTo(String file) {
        return shell("> " + quote(file));
    }

    /** Puts the output in a variable. This ends the command. */
    ShellCommand assignedTo(String variable) {
        int last = pieces.size() - 1;
        pieces.set(last, pieces.get(last) + ")");
        pieces.set(0, variable + "=$(" + pieces.get(0));
        return this;
    }

    List<String> lines(int width) {
        String whole = String.join(" ", pieces);
        if (Wrapper.widthOf(whole) <= width) {
            return List.of(whole);
        }
        int room = width - CONTINUED.length();
        return String.join(CONTINUED + "\n" + HANGING, Wrapper.fill(pieces, room, room - HANGING.length()))
                .lines()
                .toList();
    }
}
