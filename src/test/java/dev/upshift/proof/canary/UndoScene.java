package dev.upshift.proof.canary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.proof.PausesTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkingNodes;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A small cluster whose one node group is upgraded with a canary, under the monitor. */
public final class UndoScene {
    public static final KubeVersion OLD = KubeVersion.parse("1.35");
    public static final KubeVersion NEW = OLD.next();
    public static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");
    public static final String GROUP = "general";
    public static final String CANARY = GROUP + "-upshift-canary";
    public static final String HOST = "shop.example";

    private static final String SETTINGS = """
timeouts: {gate: 3m, settle: 10m, drain: 5m}
healthUrls: ["https://shop.example/"]
health: {soak: 5m}
""";

    private UndoScene() {}

    /** Without node groups and applications. */
    public static ClusterSpec emptyCluster() {
        return ClusterSpec.cluster("shop", OLD.toString()).timing(Timing.CONTROL_PLANE_UPDATE, Duration.ofMinutes(1));
    }

    /** Three replicas of {@link #WEB} under a PDB that lets one be away. */
    public static ClusterSpec shop(GroupSpec group) {
        return emptyCluster()
                .with(group)
                .with(WorkloadSpec.deployment("shop", "web").replicas(3))
                .with(BudgetSpec.named("shop", "web"));
    }

    public static ClusterSpec shop() {
        return shop(GroupSpec.named(GROUP).nodes(3));
    }

    public static Settings settings(Path folder, String more) {
        try {
            Files.writeString(folder.resolve(SettingsFile.NAME), SETTINGS + more);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return SettingsFile.load(null, folder);
    }

    public static Trial trial(ClusterSpec spec, String size, Path folder) {
        return trial(Sandbox.of(spec), size, settings(folder, ""), folder);
    }

    public static Trial trial(Sandbox sandbox, String size, Settings settings, Path folder, Consent... consents) {
        return new Trial(
                sandbox,
                List.of(consents),
                ports -> Trial.planWithCanary(ports, NEW.toString(), size, settings, consents),
                folder);
    }

    public static void crashOnNewNodes(Trial trial, ObjectRef workload) {
        trial.sandbox.fleet().setWorkingNodes(workload, new WorkingNodes(OLD, List.of()));
    }

    /** The ID of the first step that ends so. */
    public static StepId step(Trial trial, String ending) {
        return trial.saved().plan().steps().stream()
                .map(Step::id)
                .filter(id -> id.text().endsWith(ending))
                .findFirst()
                .orElseThrow();
    }

    public static Outcome applyUntil(Trial trial, String ending) {
        RunOptions all = trial.options(RunOptions.Extent.ALL_STAGES);
        return trial.apply(new RunOptions(
                all.extent(),
                step(trial, ending),
                null,
                null,
                all.pollInterval(),
                all.lockDuration(),
                all.holder(),
                /* ignoresWindows= */ false));
    }

    /** Does the work once, in the first poll after the step has started. */
    public static Interceptor during(Trial trial, String ending, Runnable work) {
        AtomicBoolean done = new AtomicBoolean();
        StepId step = step(trial, ending);
        return call -> {
            if (call.name().equals("sleep")
                    && !done.get()
                    && trial.events.stream()
                            .anyMatch(
                                    event -> event.type() == RunEvent.Type.STEP_STARTED && step.equals(event.step()))) {
                done.set(true);
                work.run();
            }
            return call.proceed();
        };
    }

    public static List<Pod> podsOf(Trial trial, String nodegroup) {
        return nodesOf(trial, nodegroup).stream()
                .flatMap(node -> trial.sandbox.fleet().podsOn(node.name()).stream())
                .toList();
    }

    public static List<Node> nodesOf(Trial trial, String nodegroup) {
        return trial.sandbox.fleet().nodes().stream()
                .filter(node -> node.isIn(nodegroup))
                .toList();
    }

    /** Gives the fewest Ready pods that the workload has had since this call. */
    public static AtomicInteger fewestReady(Trial trial, ObjectRef workload) {
        AtomicInteger fewest = new AtomicInteger(trial.world
                .ports()
                .kube()
                .workload(workload)
                .orElseThrow()
                .replicas()
                .ready());
        trial.sandbox.fleet().watch((changed, pods, at) -> {
            if (changed.equals(workload)) {
                fewest.accumulateAndGet(pods, Math::min);
            }
        });
        return fewest;
    }

    public static void requireNothingLeft(Trial trial) {
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.note().undo()).isEmpty();
        assertThat(trial.sandbox.fleet().nodes())
                .noneMatch(node ->
                        node.cordoned() || node.label(Node.UNBALANCED_LABEL).isPresent());
    }

    /** Requires that the run fails, and that the node group is as it was. */
    public static Problem requireUndone(Trial trial, Interceptor interceptor) {
        Problem problem = PausesTest.problemOf(() -> trial.applyAll(interceptor));
        assertThat(problem.message()).contains("Upshift has undone");
        assertThat(problem.reason().exitCode()).isEqualTo(ExitCode.BLOCKED);
        assertThat(problem.leftBehind()).isNull();
        assertThat(trial.world.updates(UpdateSubject.nodegroup(GROUP))).isEmpty();
        assertThat(nodesOf(trial, GROUP))
                .isNotEmpty()
                .allMatch(node -> node.kubelet().equals(OLD));
        requireNothingLeft(trial);
        return problem;
    }

    public static Problem requireUndone(Trial trial) {
        return requireUndone(trial, Interceptor.Call::proceed);
    }

    public static void requireUpgraded(Trial trial, Interceptor interceptor) {
        assertThat(trial.applyAll(interceptor).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.kubelets().values())
                .containsOnly(trial.saved().plan().to());
        requireNothingLeft(trial);
    }

    public static void requireUpgraded(Trial trial) {
        requireUpgraded(trial, Interceptor.Call::proceed);
    }

    /** Kills the run just after the first call of that name. */
    public static Interceptor killAfter(String name) {
        AtomicBoolean killed = new AtomicBoolean();
        return call -> {
            Object result = killed.get() ? null : call.proceed();
            if (killed.get() || call.name().equals(name)) {
                killed.set(true);
                throw new KillSwitch.Killed();
            }
            return result;
        };
    }

    /** Adds a workload to the namespace {@code shop}, and gives its pods time to start. */
    public static void deploy(Trial trial, WorkloadSpec spec) {
        Contents contents = emptyCluster().with(spec).build().contents();
        trial.sandbox.fleet().deploy(contents);
        trial.sandbox.sleep(Duration.ofMinutes(1));
    }
}
