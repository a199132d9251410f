package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.upshift.app.Diagnosing;
import dev.upshift.app.Planning;
import dev.upshift.app.Premises;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Snapshot;
import dev.upshift.model.Target;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.observe.Observer;
import dev.upshift.observe.SymptomReader;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Move;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.PlanOptions;
import dev.upshift.port.EksPort;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.Event;
import dev.upshift.run.lock.Note;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** One plan on one sandbox, under the monitor, for as many runs as a test cares to make. */
final class Trial {
    static final LocalDate TODAY = LocalDate.parse("2026-12-01");

    private static final int MOST_RUNS = 40;

    /** Every run gets its plan as a file gives it back. A sweep runs one plan hundreds of times. */
    private static final Map<String, SavedPlan> AS_READ_BACK = new ConcurrentHashMap<>();

    final Sandbox sandbox;
    final World world;
    final InvariantMonitor monitor;
    final List<Event> events = new ArrayList<>();
    final ScriptedProbes probes = new ScriptedProbes();

    private final Path folder;
    private SavedPlan saved;
    private int runs;

    Trial(ClusterSpec spec, List<Consent> consents, Function<Ports, Plan> planner, Path folder) {
        this(Sandbox.of(spec), consents, planner, folder);
    }

    Trial(Sandbox sandbox, List<Consent> consents, Function<Ports, Plan> planner, Path folder) {
        this.folder = folder;
        this.sandbox = sandbox;
        world = new World(sandbox.ports());
        saved = PlanFile.seal(planner.apply(sandbox.ports()));
        monitor = new InvariantMonitor(sandbox.ports(), consents);
        monitor.allow(saved.plan().goesOffline(), saved.plan().operation() == Plan.Operation.ROLLBACK);
        saved.plan().actions(Move.DrainNodes.class).forEach(drain -> monitor.allowDrains());
    }

    static Premises premises(Settings settings) {
        return new Premises(Catalog.bundled(), settings, TODAY);
    }

    static Planning planning(Ports ports, Settings settings, Consent... consents) {
        Snapshot snapshot = new Observer(new World(ports).ports(), new Target.SandboxDir("/sandbox"))
                .wholeSnapshot(Catalog.bundled());
        return new Planning(premises(settings), snapshot, List.of(consents));
    }

    static Trial of(Sandbox sandbox, String to, Strategy strategy, PlanOptions options, Path folder) {
        return new Trial(
                sandbox,
                List.of(),
                ports -> planning(ports, Settings.DEFAULTS)
                        .upgrade(KubeVersion.parse(to), strategy, options)
                        .plan(),
                folder);
    }

    /** The rules that the doctor would name now. */
    List<String> diagnosis() {
        Snapshot snapshot = new Observer(world.ports(), new Target.SandboxDir("/sandbox")).present();
        return Diagnosing.diagnose(
                        premises(Settings.DEFAULTS), snapshot, new SymptomReader(world.ports()).read(snapshot))
                .findings()
                .stream()
                .map(Finding::rule)
                .distinct()
                .toList();
    }

    static Trial of(ClusterSpec spec, String to, Settings settings, Path folder, Consent... consents) {
        return new Trial(spec, List.of(consents), ports -> plan(ports, to, settings, consents), folder);
    }

    static Plan plan(Ports ports, String to, Settings settings, Consent... consents) {
        return plan(ports, to, Strategy.LOCKSTEP, settings, consents);
    }

    static Plan plan(Ports ports, String to, Strategy strategy, Settings settings, Consent... consents) {
        return planning(ports, settings, consents)
                .upgrade(KubeVersion.parse(to), strategy)
                .plan();
    }

    SavedPlan saved() {
        return saved;
    }

    void planAgain(String to, Settings settings) {
        saved = PlanFile.seal(plan(sandbox.ports(), to, settings));
    }

    RunOptions options(RunOptions.Extent extent) {
        return RunOptions.of(extent, "run-" + runs);
    }

    Outcome applyAll() {
        return apply(options(RunOptions.Extent.ALL_STAGES));
    }

    Outcome apply(RunOptions options) {
        return apply(options, Interceptor.Call::proceed, () -> false);
    }

    Outcome applyAll(Interceptor interceptor) {
        return apply(options(RunOptions.Extent.ALL_STAGES), interceptor, () -> false);
    }

    /** Each run is as a new process on a new machine: it has a folder of its own, and in it only the plan. */
    Outcome apply(RunOptions options, Interceptor interceptor, BooleanSupplier stop) {
        Path file = folder.resolve("machine-" + runs++).resolve("plan.json");
        file.getParent().toFile().mkdirs();
        SavedPlan read = AS_READ_BACK.computeIfAbsent(saved.digest(), unused -> {
            PlanFile.write(file, saved);
            return PlanFile.read(file);
        });
        Function<Ports, Executor> executor = ports -> new Executor(
                new Run(read, file, read.plan().settings(), ports, probes, Catalog.bundled(), TODAY), options);
        // The command line previews every run, and so looks at steps long before or after their time.
        Throwable refusal = catchThrowable(() -> executor.apply(sandbox.ports()).preview(false));
        Outcome outcome = executor.apply(interceptor.around(monitor.newRun())).apply(events::add, stop);
        assertThat(refusal).as("the preview of a run that went well").doesNotThrowAnyException();
        return outcome;
    }

    /** Applies until the plan is finished, and in between does what is handed off. */
    void finish() {
        while (applyAll().kind() != Outcome.Kind.FINISHED) {
            assertThat(runs).as("runs so far").isLessThan(MOST_RUNS);
            for (Event event : events) {
                if (event.type() == Event.Type.HANDOFF && event.action() instanceof Action.Handoff handoff) {
                    bringAbout(handoff.goal().bare());
                }
            }
            events.clear();
            sandbox.sleep(Duration.ofMinutes(1));
        }
    }

    private void bringAbout(Goal goal) {
        Goal.KubeletsAt kubelets = (Goal.KubeletsAt) goal;
        if (kubelets.nodes().compute() == Compute.MANAGED) {
            EksPort.NodegroupVersionRequest roll =
                    new EksPort.NodegroupVersionRequest(kubelets.nodes().name(), kubelets.version(), null, null, false);
            world.ports().eks().updateNodegroupVersion(roll, new RequestToken(goal.toString()));
        } else {
            sandbox.model().replaceNodes(kubelets.nodes(), kubelets.version());
            sandbox.sleep(Duration.ofMinutes(5));
        }
    }

    List<String> messages(Event.Type type) {
        return events.stream()
                .filter(event -> event.type() == type)
                .map(Event::message)
                .toList();
    }

    Note note() {
        return Note.parse(sandbox.ports().lease().read().orElseThrow().content().note());
    }

    /** All that two ways of getting through a plan must agree on. Names of nodes and pods are left out. */
    List<Object> endState() {
        Ports ports = world.ports();
        Stream<UpdateSubject> subjects = Stream.concat(
                world.groups().stream().map(group -> UpdateSubject.nodegroup(group.name())),
                ports.eks().addonNames().stream().map(UpdateSubject::addon));
        return List.of(
                world.controlPlane(),
                world.groups(),
                ports.eks().addonNames().stream().map(ports.eks()::addon).toList(),
                Stream.of(DefaultAddon.values()).map(ports.kube()::addonInstall).toList(),
                ports.kube().nodes().stream()
                        .map(node -> node.kubelet() + " cordoned: " + node.cordoned())
                        .sorted()
                        .toList(),
                ports.kube().workloads(),
                ports.workloads().cronJobs(),
                ports.eks().fargateProfiles(),
                ports.controllers().crds(),
                ports.controllers().nodePools(),
                ports.controllers().nodeClasses(),
                Stream.concat(Stream.of(UpdateSubject.CLUSTER), subjects)
                        .map(subject -> world.updates(subject).size())
                        .toList(),
                monitor.changesMade().stream().sorted().toList(),
                note(),
                Optional.ofNullable(ports.lease().read().orElseThrow().content().holder()));
    }
}
