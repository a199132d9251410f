package dev.upshift.cli;

import static java.util.stream.Collectors.joining;

import dev.upshift.model.ExitCode;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.report.FindingsText;
import dev.upshift.report.Page;
import dev.upshift.report.TextStyle;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that does something: how it reaches the common flags, and where its words go. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    abstract ExitCode run();

    Set<Format> formats() {
        return EnumSet.of(Format.TEXT, Format.JSON);
    }

    @Override
    public final Integer call() {
        if (!formats().contains(root().format())) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "'" + spec.qualifiedName() + "' has no " + Names.of(root().format()) + " output.",
                    "Give -o one of: " + formats().stream().map(Names::of).collect(joining(", ")) + ".");
        }
        return run().number();
    }

    final RootCommand root() {
        return (RootCommand) spec.root().userObject();
    }

    final RepeatedFlags repeatedFlags() {
        return new RepeatedFlags(spec);
    }

    final Terminal terminal() {
        return root().terminal();
    }

    final boolean wantsJson() {
        return root().format() == Format.JSON;
    }

    /** The result, in the format that was asked for. */
    final void print(DocumentKind kind, Object document, Function<TextStyle, String> text) {
        print(style -> wantsJson() ? Documents.format(kind, document) : text.apply(style));
    }

    final void print(Function<TextStyle, String> text) {
        terminal().out().print(text.apply(terminal().styleOf(Terminal.Channel.OUT)));
        terminal().out().flush();
    }

    final void print(Result result) {
        print(DocumentKind.RESULT, result, style -> {
            Page page = new Page(style).text(result.message());
            FindingsText.unread(page, result.unread());
            return page.toString();
        });
    }

    /** To standard error: progress, not the result. */
    final void say(Function<TextStyle, String> text) {
        terminal().err().print(text.apply(terminal().styleOf(Terminal.Channel.ERR)));
        terminal().err().flush();
    }

    final void requireSomeoneToAsk() {
        if (!terminal().canAsk()) {
            throw new UpshiftException(
                    Reason.NO_CONSENT,
                    "There is no terminal to ask for consent at, and nothing is changed without it.",
                    "Add --yes, or run the command in a terminal.");
        }
    }

    final void requireConsent(String question) {
        requireSomeoneToAsk();
        if (!terminal().confirms(question)) {
            throw new UpshiftException(Reason.NO_CONSENT, "The answer was not 'yes', so nothing was changed.", "");
        }
    }
}
