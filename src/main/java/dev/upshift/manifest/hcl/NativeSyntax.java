package dev.upshift.manifest.hcl;

import dev.upshift.manifest.hcl.Expression.Form;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses HCL's own syntax. Operators are passed over, since an expression that has one is unknown whatever they mean. */
record NativeSyntax(Cursor cursor) {
    private static final String CLOSERS = ")]},";
    private static final String OPERATORS = "+-*/%=!<>&|?:.~";

    static Body parse(String text) {
        Cursor cursor = new Cursor(text);
        Body file = new NativeSyntax(cursor).body(0);
        if (!cursor.atEnd()) {
            throw cursor.fault();
        }
        return file;
    }

    private Body body(int start) {
        List<Body.Attribute> attributes = new ArrayList<>();
        List<Body.Block> blocks = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (cursor.skipSpace(true); !cursor.atEnd() && !cursor.isAt("}"); cursor.skipSpace(true)) {
            int line = cursor.lineOf(cursor.position());
            String name = identifier();
            cursor.skipSpace(false);
            if (!cursor.take("=")) {
                blocks.add(block(name, line));
            } else if (names.add(name)) {
                attributes.add(new Body.Attribute(name, line, expression(false)));
            } else {
                throw cursor.fault();
            }
        }
        return new Body(attributes, blocks, cursor.since(start));
    }

    private Body.Block block(String type, int line) {
        List<String> labels = new ArrayList<>();
        for (; !cursor.take("{"); cursor.skipSpace(false)) {
            labels.add(
                    cursor.isAt("\"")
                            ? Strings.quoted(cursor, this::inner).literal().orElseThrow(cursor::fault)
                            : identifier());
        }
        cursor.descend();
        Body body = body(cursor.position());
        cursor.expect("}");
        cursor.ascend();
        return new Body.Block(type, labels, line, body);
    }

    private String identifier() {
        String name = cursor.word("");
        if (name.isEmpty()) {
            throw cursor.fault();
        }
        return name;
    }

    /** An expression inside brackets, where the end of a line does not end it. */
    private Expression inner() {
        return expression(true);
    }

    private Expression expression(boolean acrossLines) {
        cursor.skipSpace(acrossLines);
        int start = cursor.position();
        Span span = cursor.since(start);
        List<Expression> operands = new ArrayList<>();
        boolean operators = false;
        while (!cursor.atEnd() && !cursor.isAtAnyOf(CLOSERS) && !cursor.isAt("\n")) {
            if (cursor.isAtAnyOf(OPERATORS) && !isAtHeredoc()) {
                cursor.advance(1);
                operators = true;
            } else {
                operands.add(operand());
            }
            span = cursor.since(start);
            cursor.skipSpace(acrossLines);
        }
        if (operands.isEmpty() && !operators) {
            throw cursor.fault();
        }
        return operands.size() == 1 && !operators ? operands.get(0) : new Expression.Computed(operands, span);
    }

    private boolean isAtHeredoc() {
        return cursor.isAt("<<");
    }

    private Expression operand() {
        int start = cursor.position();
        cursor.descend();
        Expression operand = switch (cursor.peek()) {
            case '"' -> Strings.quoted(cursor, this::inner);
            case '<' -> Strings.heredoc(cursor, this::inner);
            case '{' -> object();
            case '[' ->
                isAtLoop()
                        ? new Expression.Computed(list("]"), cursor.since(start))
                        : new Expression.Tuple(list("]"), cursor.since(start));
            case '(' -> new Expression.Computed(list(")"), cursor.since(start));
            default -> named();
        };
        cursor.ascend();
        return operand;
    }

    private Expression named() {
        int start = cursor.position();
        StringBuilder path = new StringBuilder(identifier());
        while (cursor.isAt(".") || cursor.isAt("::")) {
            path.append(cursor.take("::") ? "::" : "").append(cursor.word("."));
        }
        String name = path.toString();
        if (cursor.isAt("(")) {
            return new Expression.Call(name, list(")"), cursor.since(start));
        }
        return name.equals("true") || name.equals("false") || Character.isDigit(name.charAt(0))
                ? new Expression.Literal(name, Form.BARE, cursor.since(start))
                : new Expression.Reference(name, cursor.since(start));
    }

    /** Reads from an opening bracket to the one that closes it. */
    private List<Expression> list(String close) {
        List<Expression> items = new ArrayList<>();
        cursor.advance(1);
        for (cursor.skipSpace(true); !cursor.take(close); cursor.skipSpace(true)) {
            items.add(inner());
            if (!cursor.isAt(close)) {
                cursor.expect(",");
            }
        }
        return items;
    }

    /** Whether the bracket at the cursor opens a {@code for} expression. */
    private boolean isAtLoop() {
        int start = cursor.position();
        cursor.advance(1);
        cursor.skipSpace(true);
        boolean loop = cursor.word("").equals("for");
        cursor.skipSpace(true);
        loop = loop && !cursor.word("").isEmpty();
        cursor.advance(start - cursor.position());
        return loop;
    }

    private Expression object() {
        int start = cursor.position();
        if (isAtLoop()) {
            return new Expression.Computed(list("}"), cursor.since(start));
        }
        List<Body.Attribute> attributes = new ArrayList<>();
        cursor.advance(1);
        for (cursor.skipSpace(true); !cursor.take("}"); cursor.skipSpace(true)) {
            int line = cursor.lineOf(cursor.position());
            attributes.add(new Body.Attribute(key(), line, expression(false)));
            cursor.take(",");
        }
        return new Body(attributes, List.of(), cursor.since(start));
    }

    private String key() {
        Expression first = operand();
        String name = first instanceof Expression.Reference bare
                ? bare.path()
                : first.literal().orElse(Expression.Interpolated.UNKNOWN);
        for (cursor.skipSpace(false); !cursor.take("=") && !cursor.take(":"); cursor.skipSpace(false)) {
            name = Expression.Interpolated.UNKNOWN;
            if (!cursor.take(".")) {
                operand();
            }
        }
        return name;
    }
}
