package dev.upshift.manifest.hcl;

import dev.upshift.manifest.hcl.Expression.Form;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/** Reads one quoted string or heredoc, with the expressions inside it. */
final class Strings {
    private static final int SHORT_ESCAPE = 4;
    private static final int LONG_ESCAPE = 8;

    private final Cursor cursor;
    private final Supplier<Expression> expression;
    private final int start;
    private final StringBuilder text = new StringBuilder();
    private final List<Expression> parts = new ArrayList<>();

    private Strings(Cursor cursor, Supplier<Expression> expression) {
        this.cursor = cursor;
        this.expression = expression;
        start = cursor.position();
    }

    /** @param expression reads the expression at the cursor */
    static Expression quoted(Cursor cursor, Supplier<Expression> expression) {
        Strings string = new Strings(cursor, expression);
        cursor.expect("\"");
        while (!cursor.take("\"")) {
            if (cursor.isAt("\n")) {
                throw cursor.fault();
            } else if (cursor.take("\\")) {
                string.escape();
            } else {
                string.next();
            }
        }
        return string.as(string.text.toString(), Form.QUOTED);
    }

    static Expression heredoc(Cursor cursor, Supplier<Expression> expression) {
        Strings string = new Strings(cursor, expression);
        cursor.expect("<<");
        boolean indented = cursor.take("-");
        String marker = cursor.word("");
        cursor.take("\r");
        if (marker.isEmpty() || !cursor.take("\n")) {
            throw cursor.fault();
        }
        while (!cursor.restOfLine().strip().equals(marker)) {
            while (!cursor.take("\n")) {
                string.next();
            }
            string.text.append('\n');
        }
        cursor.advance(cursor.restOfLine().stripTrailing().length());
        String written = string.text.toString();
        return string.as(indented && !written.isBlank() ? withoutMargin(written) : written, Form.HEREDOC);
    }

    private static String withoutMargin(String written) {
        int margin = written.lines()
                .filter(line -> !line.isBlank())
                .mapToInt(line -> line.length() - line.stripLeading().length())
                .min()
                .orElse(0);
        return written.indent(-margin);
    }

    private void next() {
        if (cursor.take("$${")) {
            text.append("${");
        } else if (cursor.take("%%{")) {
            text.append("%{");
        } else if (cursor.isAt("${") || cursor.isAt("%{")) {
            interpolation();
        } else {
            text.append(cursor.peek());
            cursor.advance(1);
        }
    }

    /** Its line ends are kept, so that the lines after it keep their numbers. */
    private void interpolation() {
        int line = cursor.lineOf(cursor.position());
        text.append(cursor.isAt("$") ? Expression.Interpolated.UNKNOWN : "");
        cursor.advance(2);
        do {
            parts.add(expression.get());
        } while (cursor.take(","));
        cursor.expect("}");
        text.append("\n".repeat(cursor.lineOf(cursor.position()) - line));
    }

    private void escape() {
        char escaped = cursor.peek();
        cursor.advance(1);
        switch (escaped) {
            case 'n' -> text.append('\n');
            case 'r' -> text.append('\r');
            case 't' -> text.append('\t');
            case 'u' -> codePoint(SHORT_ESCAPE);
            case 'U' -> codePoint(LONG_ESCAPE);
            default -> text.append(escaped);
        }
    }

    private void codePoint(int length) {
        StringBuilder digits = new StringBuilder();
        for (; digits.length() < length; cursor.advance(1)) {
            digits.append(cursor.peek());
        }
        try {
            text.appendCodePoint(HexFormat.fromHexDigits(digits));
        } catch (IllegalArgumentException e) {
            throw cursor.fault();
        }
    }

    private Expression as(String value, Form form) {
        return parts.isEmpty()
                ? new Expression.Literal(value, form, cursor.since(start))
                : new Expression.Interpolated(value, form, parts, cursor.since(start));
    }
}
