package dev.upshift.proof.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.port.Clock;
import dev.upshift.port.PortException;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each fault, from each step on, under each strategy. */
@Tag("slow")
class FaultSweepTest {
    /** What the doctor must say if the fault fails a step. The other faults may only interrupt a run. */
    private static final Map<Fault, String> DIAGNOSES = Map.of(
            Fault.NO_CAPACITY,
            "no-capacity",
            Fault.QUOTA_REACHED,
            "no-quota",
            Fault.NODE_NEVER_JOINS,
            "nodes-did-not-join",
            Fault.ADDON_CONFLICT,
            "addon-conflict",
            Fault.ADDON_FAILS_MIDWAY,
            "addon-unhealthy",
            Fault.SLOW_PULLS,
            "slow-image-pull");

    private static final Map<Fault, Set<Reason>> INTERRUPTIONS = Map.of(
            Fault.API_OUTAGE,
            Set.of(Reason.UNREACHABLE, Reason.UNREAD),
            Fault.EXPIRED_CREDENTIALS,
            Set.of(Reason.CREDENTIALS_EXPIRED));

    /** These strike only steps that move workloads or run Helm, and are tried with those. */
    private static final Set<Fault> OF_OTHER_PLANS = Set.of(Fault.TARGETS_UNHEALTHY, Fault.BAD_RELEASE);

    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.33")
            .with(GroupSpec.named("general").zones(1).nodes(2))
            .with(WorkloadSpec.deployment("shop", "web").replicas(2))
            .with(BudgetSpec.named("shop", "web"));

    @TempDir
    private Path folder;

    static Stream<Arguments> cases() {
        return Stream.of(Strategy.values())
                .flatMap(strategy -> Stream.of(Fault.values())
                        .filter(fault -> !OF_OTHER_PLANS.contains(fault))
                        .map(fault -> Arguments.of(strategy, fault)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aRunFinishesOrStopsWithTheRightDiagnosisAndARerunFinishes(Strategy strategy, Fault fault) {
        Plan plan = Trial.plan(Sandbox.of(shop).ports(), "1.36", strategy, Settings.DEFAULTS);
        int stops = 0;
        for (Step step : plan.steps()) {
            Trial trial = new Trial(shop, List.of(), ports -> plan, folder);
            UpshiftException stop =
                    catchThrowableOfType(UpshiftException.class, () -> trial.applyAll(striking(trial, step, fault)));
            trial.sandbox.faults().clear();
            if (stop != null) {
                stops++;
                judge(stop, fault, trial, step);
            }
            trial.finish();
            assertThat(trial.monitor.breachesAtRest()).as("%s", step.id()).isEmpty();
            assertThat(trial.world.controlPlane()).hasToString("1.36");
        }
        if (fault != Fault.THROTTLING && fault != Fault.SLOW_PULLS) {
            assertThat(stops).isPositive();
        }
    }

    private static void judge(UpshiftException stop, Fault fault, Trial trial, Step step) {
        if (INTERRUPTIONS.containsKey(fault)) {
            assertThat(stop.problem().reason()).as("%s: %s", step.id(), stop).isIn(INTERRUPTIONS.get(fault));
        } else if (fault == Fault.APP_BREAKS) {
            assertThat(
                            stop.problem().reason() == Reason.STEP_FAILED
                                    ? trial.doctorsFindings()
                                    : stop.problem().findings())
                    .as("%s: %s", step.id(), stop)
                    .anySatisfy(finding -> assertThat(finding.summary()).contains("shop/web", "CrashLoopBackOff"));
        } else {
            assertThat(trial.diagnosis()).as("%s: %s", step.id(), stop).contains(DIAGNOSES.get(fault));
        }
    }

    /** Faults that only refuse calls are played here, in front of the monitor, which has to go on seeing the world. */
    private static Interceptor striking(Trial trial, Step step, Fault fault) {
        AtomicInteger seen = new AtomicInteger();
        AtomicBoolean struck = new AtomicBoolean();
        return call -> {
            while (!struck.get() && seen.get() < trial.events.size()) {
                struck.compareAndSet(
                        false,
                        step.id()
                                .equals(trial.events
                                        .get(Math.min(seen.getAndIncrement(), trial.events.size() - 1))
                                        .step()));
            }
            if (struck.get() && (DIAGNOSES.containsKey(fault) || fault == Fault.APP_BREAKS)) {
                trial.sandbox.faults().add(fault);
            } else if (struck.get() && !call.isTo(Clock.class)) {
                refuse(fault, call.isToAws(), seen.incrementAndGet());
            }
            return call.proceed();
        };
    }

    private static void refuse(Fault fault, boolean toAws, int count) {
        if (fault == Fault.EXPIRED_CREDENTIALS && toAws) {
            throw new PortException(PortException.Kind.CREDENTIALS_EXPIRED, "Expired.", "");
        }
        if ((fault == Fault.API_OUTAGE && !toAws) || (fault == Fault.THROTTLING && toAws && count % 101 == 0)) {
            throw new PortException(PortException.Kind.UNAVAILABLE, "No answer.", "");
        }
    }
}
