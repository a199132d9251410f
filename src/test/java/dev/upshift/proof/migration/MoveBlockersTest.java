package dev.upshift.proof.migration;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Settings;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The blockers that stop a move off Fargate while it runs, and the nearest cases that they let through. */
class MoveBlockersTest {
    @TempDir
    private Path folder;

    @Test
    void aReadyPodThatItsServiceNeverListsRevertsTheMove() {
        Trial trial = leavingFargate();
        Workload before = web(trial);

        assertThat(blockersOf(() -> trial.applyAll(oneEndpointMissing(() -> true))))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("endpoint-not-ready", ObjectRef.of("Service", "shop", "web")));
        assertThat(web(trial)).isEqualTo(before);
    }

    @Test
    void anEndpointThatIsOnlyLateIsWaitedFor() {
        Trial trial = leavingFargate();
        AtomicInteger reads = new AtomicInteger();

        Outcome outcome = trial.applyAll(oneEndpointMissing(() -> reads.incrementAndGet() <= 3));

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(reads).hasValueGreaterThan(3);
        assertThat(web(trial).leftFargate()).isNotNull();
    }

    @Test
    void aTargetThatIsOnlySlowToTurnHealthyIsWaitedFor() {
        Trial trial = leavingFargate();
        AtomicInteger reads = new AtomicInteger();

        Outcome outcome = trial.applyAll(call ->
                call.name().equals("healthyTargets") && reads.incrementAndGet() <= 3 ? Set.of() : call.proceed());

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.PROGRESS)).anyMatch(message -> message.contains("as healthy"));
    }

    @Test
    void aPodThatStillRunsOnTheProfileBlocksItsDeletion() {
        Trial trial = movedAndThenJoinedByAPodIn("shop");

        assertThat(blockersOf(trial::applyAll))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("pods-remain", ObjectRef.of("Pod", "shop", "late")));
        assertThat(trial.world.ports().eks().fargateProfiles())
                .extracting(FargateProfile::name)
                .containsExactlyInAnyOrder("apps", "batch");
    }

    @Test
    void aPodOnAnotherProfileDoesNot() {
        Trial trial = movedAndThenJoinedByAPodIn("batch");

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.ports().eks().fargateProfiles())
                .extracting(FargateProfile::name)
                .containsExactly("batch");
        assertThat(trial.world.ports().kube().podsIn("batch"))
                .extracting(pod -> pod.labels().get(FargateProfile.POD_LABEL))
                .containsExactly("batch");
    }

    private Trial leavingFargate() {
        return new Trial(
                LeaveFargateTest.shop().fargateProfile("batch", "batch"),
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .leaveFargate(LeaveFargateTest.EXIT)
                        .plan(),
                folder);
    }

    private Trial movedAndThenJoinedByAPodIn(String namespace) {
        Trial trial = leavingFargate();
        assertThat(trial.apply(trial.options(RunOptions.Extent.ONE_STAGE)).kind())
                .isEqualTo(Outcome.Kind.STAGE_DONE);
        trial.sandbox
                .fleet()
                .deploy(ClusterSpec.cluster("late", "1.34")
                        .with(WorkloadSpec.barePod(namespace, "late"))
                        .build()
                        .contents());
        trial.sandbox.sleep(Duration.ofMinutes(5));
        return trial;
    }

    private static Interceptor oneEndpointMissing(BooleanSupplier now) {
        return call -> {
            Object answer = call.proceed();
            return call.name().equals("readyEndpoints") && answer instanceof Map<?, ?> endpoints && now.getAsBoolean()
                    ? endpoints.entrySet().stream()
                            .skip(1)
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))
                    : answer;
        };
    }

    private static Workload web(Trial trial) {
        return trial.world.ports().kube().workload(LeaveFargateTest.WEB).orElseThrow();
    }
}
