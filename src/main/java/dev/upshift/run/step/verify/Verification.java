package dev.upshift.run.step.verify;

import dev.upshift.check.Evidence;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Goal;
import dev.upshift.port.Probes;
import dev.upshift.run.step.api.Inspection;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs rounds of verification: the rules, then the user's health URLs, then the user's hooks, one at a time. */
public final class Verification {
    private static final String URL_RULE = "health-url";
    private static final String HOOK_RULE = "verify-hook";

    private final Inspection inspection;
    private final List<Goal> goals;
    private final Map<String, String> environment;
    private final List<Finding> found = new ArrayList<>();
    private final Deque<Hook> hooksLeft = new ArrayDeque<>();
    private Probes.@Nullable RunningHook running;

    public Verification(Inspection inspection, List<Goal> goals, Map<String, String> environment) {
        this.inspection = inspection;
        this.goals = goals;
        this.environment = environment;
    }

    /** Continues the current round, or starts the next. Returns empty while a hook runs. */
    public Optional<List<Finding>> poll(Supplier<Evidence> evidence) {
        if (hooksLeft.isEmpty()) {
            startRound(evidence.get());
        }
        while (!hooksLeft.isEmpty()) {
            Hook hook = hooksLeft.element();
            if (running == null) {
                running = inspection.probes().start(hook, environment);
            }
            Optional<Probes.HookResult> result = running.poll();
            if (result.isEmpty()) {
                return Optional.empty();
            }
            result.filter(ended -> !ended.passed()).ifPresent(failed -> found.add(failure(hook, failed)));
            hooksLeft.remove();
            running = null;
        }
        return Optional.of(inspection.withIgnores(Rules.distinct(found.stream())));
    }

    private void startRound(Evidence evidence) {
        found.clear();
        found.addAll(Rules.afterwards(goals, evidence));
        found.addAll(ofHealthUrls(inspection));
        // Hooks can be slow, and say little about a cluster that has not settled.
        if (inspection.withIgnores(found).stream().noneMatch(Finding::blocks)) {
            hooksLeft.addAll(inspection.settings().hooksAt(Hook.Moment.VERIFY));
        }
    }

    public static List<Finding> ofHealthUrls(Inspection inspection) {
        return inspection.settings().healthUrls().stream()
                .flatMap(url -> inspection.probes().check(url).map(instead -> failure(url, instead)).stream())
                .toList();
    }

    private static Finding failure(HealthUrl health, String instead) {
        URI url = health.url();
        // A query or a user name can hold a secret.
        String shown = url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort()) + url.getRawPath();
        return Finding.blocker(URL_RULE)
                .about(ObjectRef.of("Url", shown))
                .mayPass()
                .saying("The health URL at " + shown + " " + instead + ".", "Check the service behind this URL.");
    }

    private static Finding failure(Hook hook, Probes.HookResult result) {
        return Finding.blocker(HOOK_RULE)
                .about(ObjectRef.of("Hook", hook.name()))
                .mayPass()
                .saying(
                        "Hook " + hook.name() + " " + result.detail(),
                        "Run the hook's command manually to find out why it fails.");
    }
}
