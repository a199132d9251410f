package dev.upshift.cli.support;

import static java.util.stream.Collectors.joining;

import dev.upshift.app.RestoreCommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.process.CallLog;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.LeftBehindText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.Progress;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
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
            throw UpshiftException.usage(
                    "'" + spec.qualifiedName() + "' has no " + Names.of(root().format()) + " output.",
                    "Give -o one of: " + formats().stream().map(Names::of).collect(joining(", ")) + ".");
        }
        Path log = root().log();
        if (log == null) {
            return run().number();
        }
        CallLog.start(log, spec.qualifiedName(), this::warn);
        try {
            return run().number();
        } finally {
            CallLog.stop();
        }
    }

    public final RootCommand root() {
        return (RootCommand) spec.root().userObject();
    }

    public final RepeatedFlags repeatedFlags() {
        return new RepeatedFlags(spec);
    }

    /** The command that undoes the cluster's temporary changes, with the flags by which this command reached it. */
    public final String restoreCommand(Target cluster, TargetOptions flags) {
        return RestoreCommand.of(cluster, flags.route(), repeatedFlags().toRestore());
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

    /** To standard error, as a wrapped paragraph. */
    public final void say(String text) {
        say(style -> new Page(style).text(text).toString());
    }

    /** Makes sure that the last lines say what a run has left changed, even if it fails or is halted. */
    public final void reportAtExit(Supplier<Optional<LeftBehind>> leftBehind) {
        root().signal()
                .reportAtExit(
                        leftBehind,
                        left -> say(style ->
                                LeftBehindText.write(new Page(style), left).toString()));
    }

    /** @param cluster put before each line, or empty for a run on one cluster */
    public final Progress progress(Progress.Mode mode, ZoneId zone, String cluster) {
        return new Progress(terminal().err(), terminal().styleOf(Terminal.Channel.ERR), mode, zone, cluster);
    }

    public final void requireTerminal() {
        if (!terminal().canAsk()) {
            throw new UpshiftException(
                    Reason.NO_CONSENT,
                    "Upshift needs confirmation before it makes changes, but it is not running in a terminal.",
                    "Add --yes, or run the command in a terminal.");
        }
    }

    public final void requireConsent(String question) {
        requireTerminal();
        if (!terminal().confirms(question)) {
            throw new UpshiftException(Reason.NO_CONSENT, "The answer was not 'yes', so nothing was changed.", "");
        }
    }

    /** The values of a flag that may be repeated. Empty if this command has no such flag. */
    public final List<String> valuesOf(String flag) {
        return spec.commandLine().getParseResult().matchedOptionValue(flag, List.of());
    }

    public final void warn(String warning) {
        say(style ->
                new Page(style).labelled("Warning: ", style::warning, warning).toString());
    }
}
