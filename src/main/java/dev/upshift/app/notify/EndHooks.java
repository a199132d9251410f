package dev.upshift.app.notify;

import dev.upshift.app.HookRunner;
import dev.upshift.model.Names;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.NotificationEvent;
import dev.upshift.port.HealthPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs the {@code on-failure} and {@code on-pause} hooks. */
final class EndHooks {
    /** After SIGTERM, the process may soon be killed, and it has yet to print what it leaves behind. */
    private static final Duration LONGEST_AFTER_SIGNAL = Duration.ofSeconds(10);

    private EndHooks() {}

    /** Waits for each hook in turn, and returns a warning for each that has failed. */
    static List<String> run(List<Hook> hooks, Notification last, boolean isSignalled) {
        List<Hook> due =
                hooks.stream().filter(hook -> isDue(hook, last.event())).toList();
        List<String> warnings = new ArrayList<>();
        for (Hook hook : due) {
            Duration timeout = isSignalled
                    ? Collections.min(List.of(hook.timeout(), LONGEST_AFTER_SIGNAL.dividedBy(due.size())))
                    : hook.timeout();
            try {
                HealthPort.HookResult result = HookRunner.run(
                        new Hook(hook.name(), hook.when(), hook.command(), timeout),
                        variables(last),
                        last.scope().sandbox());
                if (!result.passed()) {
                    warnings.add("Hook " + hook.name() + " " + result.detail());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            } catch (RuntimeException e) {
                warnings.add("Hook " + hook.name() + " could not be run: " + e.getMessage());
            }
        }
        return warnings;
    }

    private static boolean isDue(Hook hook, NotificationEvent event) {
        return (hook.when() == Hook.Moment.ON_FAILURE && event == NotificationEvent.FAILED)
                || (hook.when() == Hook.Moment.ON_PAUSE && event == NotificationEvent.PAUSED);
    }

    /** What does not apply is empty, so that a script with {@code set -u} works, and no value is inherited. */
    private static Map<String, String> variables(Notification last) {
        Scope scope = last.scope();
        Map<String, String> variables = new HashMap<>();
        BiConsumer<String, @Nullable String> set =
                (name, value) -> variables.put(name, Objects.requireNonNullElse(value, ""));
        set.accept("UPSHIFT_CLUSTER", scope.cluster());
        set.accept("UPSHIFT_REGION", scope.region());
        set.accept("UPSHIFT_TARGET", scope.target());
        set.accept("UPSHIFT_PLAN", scope.plan());
        set.accept("UPSHIFT_STAGE", scope.stage());
        set.accept("UPSHIFT_CAMPAIGN", scope.campaign());
        set.accept("UPSHIFT_EVENT", Names.of(last.event()));
        set.accept("UPSHIFT_MESSAGE", NotificationText.plain(last));
        set.accept("UPSHIFT_NEXT_COMMAND", last.nextCommand());
        set.accept(
                "UPSHIFT_RESTORE_COMMAND",
                last.leftBehind() == null ? null : last.leftBehind().command());
        return variables;
    }
}
