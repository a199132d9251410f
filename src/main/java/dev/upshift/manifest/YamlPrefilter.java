package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Proves, on the bytes and without building anything, that a document is valid YAML in which no rule could find
 * anything. It knows only the plain block style that most manifests are written in. At anything else, valid or not, it
 * gives up and leaves the document to the real parser, so it can save time but never change an answer.
 */
final class YamlPrefilter {
    private static final int DEEPEST = 64;
    private static final int LONGEST_KEY = 256;
    private static final String INDICATORS = "?:,[]{}#&*!|>'\"%@`";

    /** Returned for a token that the prefilter does not know. */
    private static final int GIVE_UP = -1;

    enum Verdict {
        NO_OBJECT,
        PLAIN_OBJECT,
        NEEDS_PARSING
    }

    private final PrefilterKeys clues;
    private final byte[] text;
    private final int end;
    private final int[] columns = new int[DEEPEST];
    private final boolean[] isList = new boolean[DEEPEST];
    private int depth;
    private boolean awaitsValue = true;
    private boolean hasApiVersion;
    private boolean hasKind;
    private int lineStart;
    private int lineEnd;
    private int nextLine;

    private YamlPrefilter(Document document, PrefilterKeys clues) {
        this.clues = clues;
        text = document.bytes();
        end = document.end();
        nextLine = document.start();
    }

    static Verdict judge(Document document, PrefilterKeys clues) {
        YamlPrefilter sieve = new YamlPrefilter(document, clues);
        while (sieve.nextLine < sieve.end) {
            if (!sieve.takeLine() || !sieve.line(sieve.lineStart == document.start())) {
                return Verdict.NEEDS_PARSING;
            }
        }
        if (sieve.hasApiVersion != sieve.hasKind) {
            return Verdict.NEEDS_PARSING;
        }
        return sieve.hasKind ? Verdict.PLAIN_OBJECT : Verdict.NO_OBJECT;
    }

    /** False unless the line is all printable ASCII. */
    private boolean takeLine() {
        lineStart = nextLine;
        int at = lineStart;
        while (at < end && text[at] >= ' ' && text[at] != Byte.MAX_VALUE) {
            at++;
        }
        lineEnd = at;
        if (at + 1 < end && text[at] == '\r') {
            at++;
        }
        nextLine = at + 1;
        return at == end || text[at] == '\n';
    }

    private boolean line(boolean first) {
        int at = skipSpaces(lineStart);
        if (first && at == lineStart && startsWith(at, "---")) {
            return endsAfter(at + "---".length());
        }
        boolean inList = false;
        while (!isOver(at) && text[at] == '-' && isBreak(at + 1)) {
            if (depth == 0 || !open(at - lineStart, true)) {
                return false;
            }
            inList = true;
            at = skipSpaces(at + 1);
        }
        if (isOver(at)) {
            return true;
        }
        int colon = plain(at);
        return (colon != GIVE_UP && isColon(colon)) ? entry(at, colon) : inList && value(at);
    }

    private boolean entry(int key, int colon) {
        if (colon - key > LONGEST_KEY
                || text[colon - 1] == ' '
                || clues.isKey(text, key, colon)
                || !open(key - lineStart, false)) {
            return false;
        }
        int value = skipSpaces(colon + 1);
        if (depth == 1 && (isKey("apiVersion", key, colon) || isKey("kind", key, colon))) {
            return identifies(text[key] == 'k', value);
        }
        return isOver(value) || value(value);
    }

    private boolean isKey(String name, int key, int colon) {
        return colon - key == name.length() && startsWith(key, name);
    }

    private boolean identifies(boolean kind, int at) {
        int stop = at == lineEnd ? GIVE_UP : plain(at);
        if (stop == GIVE_UP || isColon(stop)) {
            return false;
        }
        String word = new String(text, at, stop - at, UTF_8).strip();
        awaitsValue = false;
        hasKind |= kind;
        hasApiVersion |= !kind;
        return kind ? clues.isPlainKind(word) : clues.isPlainApiVersion(word);
    }

    private boolean value(int at) {
        awaitsValue = false;
        return switch (text[at]) {
            case '"', '\'' -> endsAfter(quoted(at));
            case '{' -> startsWith(at, "{}") && endsAfter(at + 2);
            case '[' -> startsWith(at, "[]") && endsAfter(at + 2);
            case '|', '>' -> endsAfter(startsWith(at + 1, "-") ? at + 2 : at + 1) && blockScalar();
            default -> isWhole(plain(at));
        };
    }

    private boolean isWhole(int plainEnd) {
        return plainEnd != GIVE_UP && !isColon(plainEnd);
    }

    /** Begins a key or a list item at this column, inside whichever collection the column belongs to. */
    private boolean open(int column, boolean list) {
        if (awaitsValue && isDeeper(column, list) && depth < DEEPEST) {
            columns[depth] = column;
            isList[depth++] = list;
            return true;
        }
        awaitsValue = true;
        // A list may stand at the column of the key that holds it, and then ends at that mapping's next key.
        while (depth > 0
                && (columns[depth - 1] > column || (columns[depth - 1] == column && isList[depth - 1] && !list))) {
            depth--;
        }
        return depth > 0 && columns[depth - 1] == column && isList[depth - 1] == list;
    }

    private boolean isDeeper(int column, boolean list) {
        return depth == 0
                || column > columns[depth - 1]
                || (column == columns[depth - 1] && list && !isList[depth - 1]);
    }

    /** Passes over the lines that are indented as far as the first. */
    private boolean blockScalar() {
        int indent = 0;
        while (nextLine < end) {
            int start = nextLine;
            if (!takeLine()) {
                return false;
            }
            int spaces = skipSpaces(lineStart) - lineStart;
            boolean blank = lineStart + spaces == lineEnd;
            if (indent == 0 && (blank || spaces <= columns[depth - 1])) {
                return false;
            }
            indent = indent == 0 ? spaces : indent;
            if (!blank && spaces < indent) {
                nextLine = start;
                break;
            }
        }
        return true;
    }

    /** Where a plain scalar stops: at the colon that makes it a key, at a comment, or at the end of the line. */
    private int plain(int start) {
        if (INDICATORS.indexOf(text[start]) >= 0 || (text[start] == '-' && isBreak(start + 1))) {
            return GIVE_UP;
        }
        for (int at = start + 1; at < lineEnd; at++) {
            if (text[at] == ':' ? isBreak(at + 1) : text[at] == '#' && text[at - 1] == ' ') {
                return at;
            }
        }
        return lineEnd;
    }

    /** Just past the closing quote, if it is on this line and nothing is escaped. */
    private int quoted(int start) {
        for (int at = start + 1; at < lineEnd && text[at] != '\\'; at++) {
            if (text[at] == text[start]) {
                return at + 1;
            }
        }
        return GIVE_UP;
    }

    private boolean endsAfter(int at) {
        if (at == GIVE_UP) {
            return false;
        }
        int rest = skipSpaces(at);
        return rest == lineEnd || (rest > at && text[rest] == '#');
    }

    /** Whether a comment or the end of the line is at this position, where a token could start. */
    private boolean isOver(int at) {
        return at == lineEnd || text[at] == '#';
    }

    private boolean isColon(int at) {
        return at < lineEnd && text[at] == ':';
    }

    private boolean isBreak(int at) {
        return at == lineEnd || text[at] == ' ';
    }

    private int skipSpaces(int from) {
        int at = from;
        while (at < lineEnd && text[at] == ' ') {
            at++;
        }
        return at;
    }

    private boolean startsWith(int at, String word) {
        for (int index = 0; index < word.length(); index++) {
            if (at + index >= lineEnd || text[at + index] != word.charAt(index)) {
                return false;
            }
        }
        return true;
    }
}
