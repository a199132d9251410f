package dev.upshift.proof;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The blockers that the user's own health checks raise at the end of a stage, and the nearest cases that they let through. */
class VerificationBlockersTest {
    private static final RunSettings CHECKS = new RunSettings(
            Map.of(),
            Map.of(),
            List.of(new HealthUrl(URI.create("https://shop.example"), null)),
            List.of(new Hook("smoke", Hook.Moment.VERIFY, List.of("true"), Duration.ofMinutes(5))),
            List.of());

    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource({"smoke, verify-hook", "shop.example, health-url"})
    void aCheckThatKeepsFailingFailsTheStage(String check, String rule) {
        Trial trial = upgrading();

        assertThat(blockersOf(() -> trial.applyAll(failingInVerification(trial, check, Integer.MAX_VALUE))))
                .extracting(
                        finding -> finding.rule().text(),
                        finding -> finding.object().name())
                .containsExactly(tuple(rule, check));
    }

    @ParameterizedTest
    @ValueSource(strings = {"smoke", "shop.example"})
    void aCheckThatRecoversIsWaitedFor(String check) {
        Trial trial = upgrading();

        assertThat(trial.applyAll(failingInVerification(trial, check, 2)).kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.PROGRESS)).anyMatch(message -> message.contains(check));
    }

    private static Interceptor failingInVerification(Trial trial, String check, int polls) {
        AtomicInteger slept = new AtomicInteger();
        return call -> {
            boolean verifying = trial.events.stream().anyMatch(event -> event.action() instanceof Action.Verify);
            if (verifying && call.name().equals("sleep")) {
                slept.incrementAndGet();
            }
            trial.probes.failing.clear();
            if (verifying && slept.get() < polls) {
                trial.probes.failing.add(check);
            }
            return call.proceed();
        };
    }

    private Trial upgrading() {
        return Trial.of(
                ClusterSpec.cluster("shop", "1.35")
                        .zones(1)
                        .with(GroupSpec.named("general").nodes(1)),
                "1.36",
                new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), CHECKS),
                folder);
    }
}
