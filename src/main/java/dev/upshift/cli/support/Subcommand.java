package dev.upshift.cli.support;

import static java.util.stream.Collectors.joining;

import dev.upshift.model.ExitCode;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base of all runnable commands. It provides the common flags, output, and the confirmation prompt. */
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    public abstract ExitCode run();

    public Set<Format> formats() {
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

    public final RootCommand root() {
        return (RootCommand) spec.root().userObject();
    }

    public final RepeatedFlags repeatedFlags() {
        return new RepeatedFlags(spec);
    }

    public final Terminal terminal() {
        return root().terminal();
    }

    public final boolean wantsJson() {
        return root().format() == Format.JSON;
    }

    /** The result, in the format that was asked for. */
    public final void print(DocumentKind kind, Object document, Function<TextStyle, String> text) {
        print(style -> wantsJson() ? Documents.format(kind, document) : text.apply(style));
    }

    public final void print(Function<TextStyle, String> text) {
        terminal().out().print(text.apply(terminal().styleOf(Terminal.Channel.OUT)));
        terminal().out().flush();
    }

    public final void print(Result result) {
        print(DocumentKind.RESULT, result, style -> {
            Page page = new Page(style).text(result.message());
            FindingsText.unread(page, result.unread());
            return page.toString();
        });
    }

    /** To standard error: progress, not the result. */
    public final void say(Function<TextStyle, String> text) {
        terminal().err().print(text.apply(terminal().styleOf(Terminal.Channel.ERR)));
        terminal().err().flush();
    }

    public final void requireSomeoneToAsk() {
        if (!terminal().canAsk()) {
            throw new UpshiftException(
                    Reason.NO_CONSENT,
                    "Upshift needs confirmation before it makes changes, but it is not running in a terminal.",
                    "Add --yes, or run the command in a terminal.");
        }
    }

    public final void requireConsent(String question) {
        requireSomeoneToAsk();
        if (!terminal().confirms(question)) {
            throw new UpshiftException(Reason.NO_CONSENT, "The answer was not 'yes', so nothing was changed.", "");
        }
    }
}
