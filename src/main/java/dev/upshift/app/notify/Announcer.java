package dev.upshift.app.notify;

import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.NotificationChannel;
import dev.upshift.model.settings.NotificationEvent;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.run.journal.RunEvent;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which of a command's events are news. */
public abstract class Announcer {
    final Notifier notifier;
    volatile @Nullable String resume;

    /** The hooks of the settings, or null until {@link #use} has opened the channels. */
    private volatile @Nullable List<Hook> hooks;

    /** @param resume the command that resumes the run, if that is known yet */
    Announcer(Notifier notifier, @Nullable String resume) {
        this.notifier = notifier;
        this.resume = resume;
    }

    /** Where the run is now. */
    abstract Scope scope();

    /** Only the first settings count. */
    public final void use(RunSettings settings) {
        use(settings.notifications(), settings.hooks());
    }

    final synchronized void use(List<NotificationChannel> channels, List<Hook> all) {
        if (hooks == null) {
            hooks = all;
            notifier.open(channels);
        }
    }

    /** The command ends with an error, which may come before its first step. */
    public final void failed(Problem problem) {
        end(Notification.failed(scope(), problem, resume));
    }

    /** A signal ends the process before the run can report its own end. */
    public final void cutOff(@Nullable LeftBehind left) {
        end(Notification.of(NotificationEvent.PAUSED, scope(), "A signal ended the process.")
                .leaving(left, resume));
    }

    final void end(@Nullable Notification last) {
        notifier.end(last, Objects.requireNonNullElse(hooks, List.of()));
    }

    /** A run that finds its plan finished, or may start nothing yet, has no such event, and so announces no start. */
    static boolean showsWork(RunEvent event) {
        return switch (event.type()) {
            case STEP_STARTED, CHANGE, STAGE_DONE -> true;
            default -> false;
        };
    }

    /** After a manual step or a cluster's failure, this shows that the run's last notification is not about to follow. */
    static boolean showsProgress(RunEvent event) {
        return event.type() == RunEvent.Type.PROGRESS || event.type() == RunEvent.Type.CHANGE;
    }
}
