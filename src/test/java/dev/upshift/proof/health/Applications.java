package dev.upshift.proof.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkingNodes;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToIntFunction;

/** The clusters and the mishaps that the tests of the health watch share. */
final class Applications {
    static final ObjectRef API = ObjectRef.of("Deployment", "shop", "api");
    static final ObjectRef WORKER = ObjectRef.of("Deployment", "shop", "worker");
    static final KubeVersion OLD = KubeVersion.parse("1.33");
    static final KubeVersion NEW = KubeVersion.parse("1.34");
    static final String HOST = "shop.example";
    static final Settings WITH_URL = settings(List.of(new HealthUrl(URI.create("https://" + HOST), null)), List.of());

    private Applications() {}

    static Settings settings(List<HealthUrl> urls, List<Hook> hooks) {
        RunSettings run = new RunSettings(Map.of(), Map.of(), urls, hooks, List.of());
        return new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), run);
    }

    /** {@code api} runs in the node group that is updated first, and {@code worker} in the other. Neither has a PDB. */
    static ClusterSpec twoGroups() {
        return ClusterSpec.cluster("shop", OLD.toString())
                .zones(1)
                .timing(Timing.CONTROL_PLANE_UPDATE, Duration.ofMinutes(3))
                .with(GroupSpec.named("general").nodes(2))
                .with(GroupSpec.named("legacy").nodes(1))
                .with(WorkloadSpec.deployment("shop", "api").onNodegroup("general"))
                .with(WorkloadSpec.deployment("shop", "worker").onNodegroup("legacy"));
    }

    static void crashOnNewNodes(Sandbox sandbox, ObjectRef workload) {
        sandbox.fleet().setWorkingNodes(workload, new WorkingNodes(OLD, List.of()));
    }

    static void deploy(Sandbox sandbox, WorkloadSpec spec) {
        Sandbox elsewhere =
                Sandbox.of(ClusterSpec.cluster("other", OLD.toString()).with(spec));
        List<Workload> added = elsewhere.ports().kube().workloads().stream()
                .filter(workload -> workload.namespace().equals("shop"))
                .toList();
        sandbox.fleet().deploy(new Contents(added, List.of(), List.of(), List.of(), List.of(), Extras.NONE));
        sandbox.sleep(Duration.ofMinutes(1));
    }

    static Interceptor inEveryPoll(Runnable work) {
        return call -> {
            if (call.name().equals("sleep")) {
                work.run();
            }
            return call.proceed();
        };
    }

    /** Runs the work just after the first call of that name. */
    static Interceptor after(String name, Runnable work) {
        AtomicBoolean done = new AtomicBoolean();
        return call -> {
            Object result = call.proceed();
            if (call.name().equals(name) && !done.getAndSet(true)) {
                work.run();
            }
            return result;
        };
    }

    /** Shows the workload's pods as they are, but with this many restarts. */
    static Interceptor restarting(ObjectRef workload, ToIntFunction<Pod> restarts) {
        return call -> !Set.of("pods", "podsIn").contains(call.name())
                ? call.proceed()
                : ((List<?>) Objects.requireNonNull(call.proceed()))
                        .stream()
                                .map(Pod.class::cast)
                                .map(pod -> !pod.workload().equals(workload)
                                        ? pod
                                        : new Pod(
                                                pod.namespace(),
                                                pod.name(),
                                                pod.labels(),
                                                pod.controller(),
                                                pod.node(),
                                                pod.phase(),
                                                pod.ready(),
                                                pod.terminating(),
                                                pod.waitingReason(),
                                                pod.spec(),
                                                restarts.applyAsInt(pod)))
                                .toList();
    }

    /** Requires that the run ends with exit code 3. */
    static Problem blocked(Runnable run) {
        Problem problem = PausesTest.problemOf(run);
        assertThat(problem.reason().exitCode().number()).as(problem.message()).isEqualTo(3);
        return problem;
    }

    static boolean hasBegun(Trial trial, Class<? extends Action> action) {
        return trial.events.stream()
                .anyMatch(event -> event.type() == RunEvent.Type.STEP_STARTED && action.isInstance(event.action()));
    }

    static List<Update> updatesOf(Trial trial, String nodegroup) {
        return trial.world.updates(UpdateSubject.nodegroup(nodegroup));
    }
}
