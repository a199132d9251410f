package dev.upshift.cli.support;

import dev.upshift.app.CommandContext;
import dev.upshift.app.notify.Announcer;
import dev.upshift.app.notify.Notifier;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.report.layout.Page;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sets up the notifications of a command that changes clusters, and makes sure that every way in which it ends is announced. */
public final class Notifying {
    private static final String CLEAR_LINE = "\r\033[K";

    private final Subcommand command;
    private final Notifier notifier;
    private @Nullable CommandContext context;
    private boolean hasReadSettings;

    public Notifying(Subcommand command, ApprovalOptions approval) {
        this.command = command;
        notifier = new Notifier(
                command.terminal().environment(), this::warn, command.root().signal()::isReceived);
        if (approval.mustAsk() && !command.terminal().canAsk()) {
            notifier.allow(Notifier.Permission.SEND);
        } else if (!approval.mustAsk() && !approval.isDryRun()) {
            confirmed();
        }
    }

    public Notifier notifier() {
        return notifier;
    }

    /** The user has agreed to the run. */
    public void confirmed() {
        notifier.allow(Notifier.Permission.SEND_AND_RUN_HOOKS);
    }

    /** Reads the settings only once, because they may come from a pipe. */
    public CommandContext context() {
        if (context == null) {
            hasReadSettings = true;
            context = command.root().context();
        }
        return context;
    }

    /** If the work fails before it has given the announcer any settings, those of this machine say whom to tell. */
    public ExitCode around(Announcer announcer, Supplier<ExitCode> work) {
        StopSignal signal = command.root().signal();
        signal.beforeHalt(() -> announcer.cutOff(signal.leftBehind().orElse(null)));
        try {
            return work.get();
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            announcer.use(localSettings());
            Problem problem = failure instanceof UpshiftException known
                    ? known.problem()
                    : new Problem(
                            Reason.INTERNAL_ERROR,
                            "Upshift hit an unexpected error: " + failure + ".",
                            "See the run's output.");
            announcer.failed(
                    problem.leftBehind() == null
                            ? problem.leaving(signal.leftBehind().orElse(null))
                            : problem);
            throw failure;
        }
    }

    private RunSettings localSettings() {
        try {
            return hasReadSettings && context == null
                    ? RunSettings.DEFAULTS
                    : context().settings().run();
        } catch (UpshiftException alsoUnreadable) {
            return RunSettings.DEFAULTS;
        }
    }

    /** A warning can come while the line of the running steps is on the screen. The next event draws that line again. */
    private void warn(String warning) {
        String clear = command.terminal().canDraw(Terminal.Channel.ERR) ? CLEAR_LINE : "";
        command.say(style -> clear + new Page(style).labelled("Warning: ", style::warning, warning));
    }
}
