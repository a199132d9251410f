package dev.upshift.bench;

import dev.upshift.app.CommandContext;
import dev.upshift.app.PlanService;
import dev.upshift.app.rehearsal.SimulatedOperator;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.run.Executor;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkingNodes;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** What a canary saves when the new AMI is bad, and what it costs when it is good. The times are on the sandbox's clock. */
final class BadAmi implements Benchmarks.Benchmark {
    private static final KubeVersion OLD = KubeVersion.parse("1.32");
    private static final int NODES = 30;
    /** A few large services and many small ones. */
    private static final List<Integer> REPLICAS =
            List.of(40, 30, 24, 20, 16, 12, 12, 10, 8, 8, 6, 6, 6, 4, 4, 3, 3, 3, 2, 2);

    private static final CanarySize ONE = CanarySize.parse("1");

    /** Which of the Deployments have a PodDisruptionBudget. */
    private enum Budgets {
        NONE,
        HALF,
        ALL
    }

    /** @param affected for each workload, the most pods that crashed at the same time, added up */
    private record Result(int affected, int crashingAtEnd, Duration took, boolean updated) {}

    @Override
    public void run(Path folder) {
        List<ObjectRef> all = IntStream.range(0, REPLICAS.size())
                .mapToObj(index -> ObjectKind.DEPLOYMENT.named("shop", nameOf(index)))
                .toList();
        for (Budgets budgets : Budgets.values()) {
            compare(
                    "every Deployment crashes, PDBs on " + Names.of(budgets),
                    List.of(apply(budgets, ONE, all, folder)),
                    List.of(apply(budgets, CanarySize.NONE, all, folder)));
        }
        List<Result> without = eachAlone(CanarySize.NONE, all, folder);
        for (String size : List.of("1", "10%")) {
            compare(
                    "each Deployment crashes alone, PDBs on half, --canary " + size,
                    eachAlone(CanarySize.parse(size), all, folder),
                    without);
        }
        Duration plain = apply(Budgets.HALF, CanarySize.NONE, List.of(), folder).took();
        for (String size : List.of("1", "10%", "100%")) {
            Result good = apply(Budgets.HALF, CanarySize.parse(size), List.of(), folder);
            Benchmarks.say(
                    "a good AMI, --canary %s: %d minutes more, %.2f times the time (%s against %s)%s",
                    size,
                    good.took().minus(plain).toMinutes(),
                    (double) good.took().toSeconds() / plain.toSeconds(),
                    Durations.roughly(good.took()),
                    Durations.roughly(plain),
                    good.updated() ? "" : ", AND NO UPDATE");
        }
    }

    private static List<Result> eachAlone(CanarySize canary, List<ObjectRef> workloads, Path folder) {
        return workloads.stream()
                .map(workload -> apply(Budgets.HALF, canary, List.of(workload), folder))
                .toList();
    }

    private static void compare(String what, List<Result> with, List<Result> without) {
        int affected = with.stream().mapToInt(Result::affected).sum();
        int baseline = without.stream().mapToInt(Result::affected).sum();
        Benchmarks.say(
                "%s: %.3f times the pods affected (%d against %d); still crashing at the end: %d against %d; caught before the update in %d of %d runs",
                what,
                (double) affected / baseline,
                affected,
                baseline,
                with.stream().mapToInt(Result::crashingAtEnd).sum(),
                without.stream().mapToInt(Result::crashingAtEnd).sum(),
                with.stream().filter(result -> !result.updated()).count(),
                with.size());
    }

    private static ClusterSpec cluster(Budgets budgets) {
        ClusterSpec spec = ClusterSpec.cluster("shop", OLD.toString())
                .with(GroupSpec.named("apps").nodes(NODES))
                .with(WorkloadSpec.statefulSet("shop", "orders-db")
                        .replicas(3)
                        .requests(1000, 4096)
                        .zonalVolumes())
                .with(BudgetSpec.named("shop", "orders-db"));
        for (int index = 0; index < REPLICAS.size(); index++) {
            spec = spec.with(WorkloadSpec.deployment("shop", nameOf(index))
                    .replicas(REPLICAS.get(index))
                    .requests(300, 768));
            if (budgets == Budgets.ALL || (budgets == Budgets.HALF && index % 2 == 0)) {
                spec = spec.with(BudgetSpec.named("shop", nameOf(index)).maxUnavailable("25%"));
            }
        }
        return spec;
    }

    private static String nameOf(int index) {
        return "service-" + (index + 1);
    }

    private static Result apply(Budgets budgets, CanarySize canary, List<ObjectRef> broken, Path folder) {
        Sandbox sandbox = Sandbox.of(cluster(budgets));
        CommandContext context = new CommandContext(Catalog.bundled(), Settings.DEFAULTS, null);
        Snapshot snapshot =
                new Observer(sandbox.ports(), new Target.SandboxDir("box")).wholeSnapshot(context.catalog());
        SavedPlan saved = new PlanService(context, snapshot, List.of())
                .upgrade(OLD.next(), Strategy.LOCKSTEP, PlanOptions.NONE.withCanary(canary));
        broken.forEach(workload -> sandbox.fleet().setWorkingNodes(workload, new WorkingNodes(OLD, List.of())));
        Map<ObjectRef, Integer> affected = new HashMap<>();
        sandbox.fleet().watchCrashes((workload, pods, at) -> affected.merge(workload, pods, Math::max));
        Run run = new Run(
                saved,
                folder.resolve(UUID.randomUUID() + ".json"),
                saved.plan().settings(),
                sandbox.ports(),
                new SimulatedOperator(sandbox),
                context.catalog(),
                context.today(snapshot));
        try {
            new Executor(run, RunOptions.of(RunOptions.Extent.ALL_STAGES, "benchmark")).apply(event -> {}, () -> false);
        } catch (UpshiftException stopped) {
            if (affected.isEmpty()) {
                throw stopped;
            }
        }
        return new Result(
                affected.values().stream().mapToInt(Integer::intValue).sum(),
                (int) sandbox.ports().kube().pods().stream()
                        .filter(Pod::isFailing)
                        .count(),
                Duration.between(snapshot.takenAt(), sandbox.now()),
                sandbox.model().save().updates().stream()
                        .anyMatch(update -> update.subject().equals(UpdateSubject.nodegroup("apps"))));
    }
}
