package dev.upshift.manifest.hcl;

import java.util.List;
import java.util.Optional;

/** The value of an attribute. Only a {@link Literal} is known without running Terraform. */
public sealed interface Expression
        permits Body,
                Expression.Literal,
                Expression.Interpolated,
                Expression.Tuple,
                Expression.Call,
                Expression.Reference,
                Expression.Computed {
    Span span();

    /** The text of a literal. Empty for everything else. */
    default Optional<String> literal() {
        return this instanceof Literal known ? Optional.of(known.text()) : Optional.empty();
    }

    /** The expressions that are written directly inside this one. */
    default List<Expression> parts() {
        return List.of();
    }

    /** How a literal is written. The text of a heredoc starts on the line after its span does. */
    enum Form {
        BARE,
        QUOTED,
        HEREDOC
    }

    /** A string, number or boolean. The text has its escapes resolved, and an indented heredoc has its margin removed. */
    record Literal(String text, Form form, Span span) implements Expression {}

    /** A string with interpolations. In the text, each is replaced by {@link #UNKNOWN}, and directives are left out. */
    record Interpolated(String text, Form form, List<Expression> parts, Span span) implements Expression {
        public static final String UNKNOWN = "(templated)";
    }

    record Tuple(List<Expression> parts, Span span) implements Expression {}

    /** A call such as {@code yamlencode({...})}. Its parts are the arguments. */
    record Call(String function, List<Expression> parts, Span span) implements Expression {}

    /** A name such as {@code var.chart_version}, or {@code null}. */
    record Reference(String path, Span span) implements Expression {}

    /** Anything else, such as a conditional or a {@code for} expression. Its parts are the operands. */
    record Computed(List<Expression> parts, Span span) implements Expression {}
}
