package dev.upshift.report.layout;

/**
 * Emphasises text, with or without colour. Each method {@linkplain #clean cleans} what it is given, so styles do not
 * nest, and the only escape sequences in a report are Upshift's.
 */
public enum TextStyle {
    PLAIN,
    COLOUR;

    private static final char ESCAPE = 0x1b;
    private static final char JOINER = 0x200d;
    private static final char EMOJI_STYLE = 0xfe0f;

    /**
     * Makes text from a cluster or a file safe to print on one line. A tab becomes a space. Any other character that
     * could move the cursor, start an escape sequence, hide or reorder text is spelled out as its code.
     */
    public static String clean(String text) {
        StringBuilder cleaned = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            if (isPrintable(point) || (point == JOINER && endsInEmoji(cleaned))) {
                cleaned.appendCodePoint(point);
            } else {
                cleaned.append(spelled(point));
            }
        });
        return cleaned.toString();
    }

    private static boolean endsInEmoji(StringBuilder text) {
        return !text.isEmpty()
                && (text.codePointBefore(text.length()) == EMOJI_STYLE
                        || Character.getType(text.codePointBefore(text.length())) == Character.OTHER_SYMBOL);
    }

    public static boolean isPrintable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }

    private static String spelled(int point) {
        return switch (point) {
            case '\t' -> " ";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            default -> "<U+%04X>".formatted(point);
        };
    }

    public String plain(String text) {
        return clean(text);
    }

    public String strong(String text) {
        return paint("1", text);
    }

    public String faint(String text) {
        return paint("2", text);
    }

    public String good(String text) {
        return paint("1;32", text);
    }

    public String warning(String text) {
        return paint("1;33", text);
    }

    public String bad(String text) {
        return paint("1;31", text);
    }

    /** For what the user could type. */
    public String command(String text) {
        return paint("36", text);
    }

    private String paint(String code, String text) {
        if (this == PLAIN || text.isBlank()) {
            return clean(text);
        }
        return ESCAPE + "[" + code + "m" + clean(text) + ESCAPE + "[0m";
    }
}
