package dev.upshift.bench;

import dev.upshift.app.CommandContext;
import dev.upshift.app.PlanService;
import dev.upshift.app.rehearsal.SimulatedOperator;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Target;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.Executor;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.Scenario;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** How long upgrades take on the sandbox's clock. These are the model's times, not AWS's. */
final class ModelledTime implements Benchmarks.Benchmark {
    private static final KubeVersion TARGET = KubeVersion.parse("1.36");

    private record Applied(Plan plan, Duration took, Map<StepId, Duration> steps, int launched) {}

    @Override
    public void run(Path folder) {
        ClusterSpec thirty = ClusterSpec.cluster("shop", "1.32");
        for (String group : List.of("a", "b", "c")) {
            thirty = thirty.with(GroupSpec.named(group).nodes(10))
                    .with(WorkloadSpec.deployment(group, "web").replicas(20).onNodegroup(group))
                    .with(BudgetSpec.named(group, "web"));
        }
        Applied skew = apply(thirty, Strategy.SKEW, RunOptions.DEFAULT_POLL_INTERVAL, folder);
        Applied lockstep = apply(thirty, Strategy.LOCKSTEP, RunOptions.DEFAULT_POLL_INTERVAL, folder);
        Duration inTurn = lockstep.steps().values().stream().reduce(Duration.ZERO, Duration::plus);
        Benchmarks.say(
                "skew on 30 nodes: %.2f times the time of every part at every hop in turn (%s against %s), and %.2f times the new nodes (%d against %d)",
                ratio(skew.took(), inTurn),
                Durations.roughly(skew.took()),
                Durations.roughly(inTurn),
                (double) skew.launched() / lockstep.launched(),
                skew.launched(),
                lockstep.launched());

        Map<String, ClusterSpec> clusters = new TreeMap<>(Map.of(
                "30 nodes",
                thirty,
                "basic",
                Scenario.BASIC.spec(),
                "demo",
                Scenario.DEMO.spec(),
                "controllers",
                Scenario.CONTROLLERS.spec()));
        clusters.forEach((name, spec) -> {
            // The demo has Fargate pods, which cannot go offline.
            Stream.of(Strategy.values())
                    .filter(strategy -> strategy != Strategy.OFFLINE || !name.equals("demo"))
                    .forEach(strategy -> {
                        Duration took = apply(spec, strategy, RunOptions.DEFAULT_POLL_INTERVAL, folder)
                                .took();
                        Duration path = criticalPath(apply(spec, strategy, Duration.ofSeconds(1), folder));
                        Benchmarks.say(
                                "%s, %s: %.3f times its critical path (%s against %s)",
                                name,
                                Names.of(strategy),
                                ratio(took, path),
                                Durations.roughly(took),
                                Durations.roughly(path));
                    });
        });
    }

    /** The longest chain of steps, each timed at a tenth of the poll interval. Those that a limit lets run only singly form a chain too. */
    private static Duration criticalPath(Applied applied) {
        Map<StepId, Duration> ends = new HashMap<>();
        Map<Limit, Duration> freeAt = new EnumMap<>(Limit.class);
        for (Step step : applied.plan().steps()) {
            Optional<Limit> limit = step.limit();
            Duration end = Stream.concat(step.needs().stream().map(ends::get), limit.map(freeAt::get).stream())
                    .max(Comparator.naturalOrder())
                    .orElse(Duration.ZERO)
                    .plus(applied.steps().getOrDefault(step.id(), Duration.ZERO));
            ends.put(step.id(), end);
            limit.ifPresent(kind -> freeAt.put(kind, end));
        }
        return Collections.max(ends.values());
    }

    private static Applied apply(ClusterSpec spec, Strategy strategy, Duration poll, Path folder) {
        Sandbox sandbox = Sandbox.of(spec);
        CommandContext context = new CommandContext(Catalog.bundled(), withTheDefaultQuietPeriod(poll, folder), null);
        Snapshot snapshot =
                new Observer(sandbox.ports(), new Target.SandboxDir("box")).wholeSnapshot(context.catalog());
        SavedPlan saved = new PlanService(context, snapshot, List.of()).upgrade(TARGET, strategy);
        Map<StepId, Instant> begun = new HashMap<>();
        Map<StepId, Duration> steps = new HashMap<>();
        Set<String> nodes = new HashSet<>();
        Run run = new Run(
                saved,
                folder.resolve(UUID.randomUUID() + ".json"),
                saved.plan().settings(),
                sandbox.ports(),
                new SimulatedOperator(sandbox),
                context.catalog(),
                context.today(snapshot));
        new Executor(
                        run,
                        new RunOptions(
                                RunOptions.Extent.ALL_STAGES,
                                null,
                                null,
                                null,
                                poll,
                                RunOptions.DEFAULT_LOCK_DURATION,
                                "benchmark",
                                /* ignoresWindows= */ false))
                .apply(
                        event -> {
                            // What a step waits for, such as EKS's insights, is part of it.
                            if (event.step() != null && event.type() != RunEvent.Type.WARNING) {
                                steps.put(
                                        event.step(),
                                        Duration.between(
                                                begun.computeIfAbsent(event.step(), unused -> event.at()), event.at()));
                            }
                        },
                        () -> {
                            sandbox.fleet().nodes().forEach(node -> nodes.add(node.name()));
                            return false;
                        });
        return new Applied(
                saved.plan(),
                Duration.between(snapshot.takenAt(), sandbox.now()),
                steps,
                nodes.size() - snapshot.kubernetes().nodes().size());
    }

    /** The quiet period is counted in polls, and is work that the critical path has to do in full too. */
    private static Settings withTheDefaultQuietPeriod(Duration poll, Path folder) {
        long polls = Settings.DEFAULTS
                .run()
                .healthOrDefaults()
                .quietPeriod(RunOptions.DEFAULT_POLL_INTERVAL)
                .dividedBy(poll);
        try {
            Files.writeString(folder.resolve(SettingsFile.NAME), "health: {quietPolls: " + polls + "}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return SettingsFile.load(null, folder);
    }

    private static double ratio(Duration one, Duration other) {
        return (double) one.toMillis() / other.toMillis();
    }
}
