package dev.upshift.proof.addon;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.settings.Settings;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The blocker about a setting that an add-on loses in its update, and the nearest case that it lets through. */
class LostSettingsTest {
    private static final String COREFILE = ".:53 {\n  ready\n  forward . 10.0.0.2\n}\n";

    @TempDir
    private Path folder;

    @Test
    void aCorefileThatTheUpdateOverwritesFailsTheStep() {
        Trial trial = upgrading(AddonSpec.managed(DefaultAddon.COREDNS).setting("corefile", COREFILE));

        assertThat(blockersOf(() -> trial.applyAll(overwriting(trial))))
                .extracting(
                        finding -> finding.rule().text(),
                        finding -> finding.object().name())
                .containsExactly(tuple("addon-setting-lost", "coredns"));
    }

    @Test
    void overwritingTheDefaultCorefileLosesNothing() {
        Trial trial = upgrading(AddonSpec.managed(DefaultAddon.COREDNS));

        assertThat(trial.applyAll(overwriting(trial)).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.CHANGE)).anyMatch(message -> message.contains("update add-on coredns"));
    }

    /** As if EKS ignored both the conflict resolution and the configuration values of the request. */
    private static Interceptor overwriting(Trial trial) {
        return call -> {
            if (!call.name().equals("updateAddon")) {
                return call.proceed();
            }
            EksPort.AddonRequest asked = call.argument(0, EksPort.AddonRequest.class);
            EksPort.AddonRequest sent =
                    new EksPort.AddonRequest(asked.addon(), asked.version(), EksPort.Conflicts.OVERWRITE, null, null);
            return trial.sandbox.ports().eks().updateAddon(sent, call.argument(1, RequestToken.class));
        };
    }

    private Trial upgrading(AddonSpec coreDns) {
        return Trial.of(
                ClusterSpec.cluster("shop", "1.33")
                        .zones(1)
                        .with(GroupSpec.named("general").nodes(2))
                        .with(coreDns),
                "1.34",
                Settings.DEFAULTS,
                folder);
    }
}
