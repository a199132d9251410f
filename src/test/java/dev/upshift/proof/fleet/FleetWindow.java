package dev.upshift.proof.fleet;

import static dev.upshift.proof.fleet.FleetScene.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.proof.offline.OfflineTest;
import dev.upshift.proof.window.Colleague;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Mishap;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.proof.window.WindowCluster;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** One untidy maintenance window over a staging cluster and two production clusters, which its seed decides. */
final class FleetWindow {
    private static final int MOVES = 8;
    private static final KubeVersion TARGET = KubeVersion.parse("1.35");
    private static final List<String> PRODUCTION = List.of("a", "b");
    private static final List<String> NAMES = List.of("staging", "a", "b");

    private final Random random;
    private final FleetScene fleet;
    private final Consumer<String> covered;
    private final String strategy;
    private final Map<String, KubeVersion> origins = new HashMap<>();
    private final Map<String, Colleague> colleagues = new HashMap<>();
    private final Map<String, String> lostFiles = new HashMap<>();
    private boolean isEdited;
    private Ending last = Ending.ofText(0, "");

    /**
     * @param played is given each command and edit
     * @param covered is told each situation that comes about
     */
    FleetWindow(long seed, Path folder, List<String> played, Consumer<String> covered) {
        // Neighbouring seeds would give Random nearly the same first numbers.
        random = new Random(new SplittableRandom(seed).nextLong());
        this.covered = covered;
        strategy = List.of("lockstep", "offline", "skew").get((int) (seed % 3));
        fleet = new FleetScene(folder, played);
        for (String name : NAMES) {
            KubeVersion version = new KubeVersion(1, name.equals("staging") ? 34 : 32 + random.nextInt(2));
            origins.put(name, version);
            fleet.with(name, cluster(version));
            colleagues.put(name, new Colleague(fleet.clusters.get(name), random));
        }
        fleet.write("upshift.yaml", WindowCluster.SETTINGS);
        fleet.plan(TARGET.toString(), strategy, chance(50) ? "1h" : "0s", "staging", String.join(" ", PRODUCTION));
    }

    private Sandbox cluster(KubeVersion version) {
        ClusterSpec spec = ClusterSpec.cluster("shop", version.toString())
                .zones(2)
                .with(GroupSpec.named("general").zones(1).sizes(1, 5, 2))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2))
                .without(DefaultAddon.COREDNS)
                .without(DefaultAddon.VPC_CNI)
                .quirks(chance(50) ? Quirks.DOCUMENTED : Quirks.NONE)
                .timings(Timings.BRISK);
        return chance(50) ? OfflineTest.guarded(spec) : Sandbox.of(spec);
    }

    void play() {
        for (int move = 0; move < MOVES; move++) {
            if (chance(70)) {
                fleet.endSoak("wave1");
            }
            if (move > 0 && chance(45)) {
                meanwhile(oneOf(NAMES));
            }
            apply(nextCommand());
            lostFiles.forEach(fleet::write);
            lostFiles.clear();
        }
        // An edit may rightly make a plan stale.
        if (isEdited) {
            restore(fleet, APPLY + " --abandon");
        } else {
            finish();
        }
    }

    private void finish() {
        cover("finished");
        if (fleet.run(APPLY + " --all-stages").exit() != 0) {
            fleet.endSoak("wave1");
            fleet.expect(0, APPLY + " --all-stages");
        }
        assertThat(NAMES).allMatch(name -> fleet.version(name).equals(TARGET));
        requireSilentMonitors(fleet);
        fleet.clusters.values().forEach(WatchedCluster::requireServing);
    }

    private String nextCommand() {
        if (last.goOn().isPresent() && chance(20)) {
            cover("go on");
            return last.goOn().orElseThrow();
        }
        String flags = (chance(25) ? " --parallel 2" : "") + (chance(20) ? " -o json" : "");
        if (chance(last.changes().isEmpty() ? 4 : 15)) {
            cover("abandon");
            return APPLY + " --abandon" + flags;
        }
        return APPLY
                + flags
                + (chance(20) ? " --all-stages" : "")
                + (chance(20) ? " --deadline " + (1 + random.nextInt(12)) + "m" : "")
                + (strategy.equals("offline") && chance(30) ? " --until offline/down/general" : "");
    }

    private void meanwhile(String name) {
        int choice = random.nextInt(100);
        fleet.played.add("# meanwhile, in " + name);
        if (choice < 30) {
            note("a deleted Lease");
            fleet.sandbox(name).fleet().deleteLease();
        } else if (choice < 55) {
            note("a lost soak file");
            fleet.delete("camp/wave1.soak.json");
        } else if (choice < 75) {
            note("an unreachable cluster");
            fleet.unreachable.add(name);
        } else if (choice < 80) {
            note("a lost plan file");
            String file = "camp/" + name + ".plan.json";
            lostFiles.put(file, fleet.read(file));
            fleet.delete(file);
        } else if (colleagues.get(name).make(oneOf(List.of(Colleague.Edit.values())))) {
            note("a colleague's edit");
            isEdited = true;
        }
    }

    private void apply(String line) {
        boolean abandons = line.contains("--abandon");
        // An outage that a deadline ends is taken back, and may be made again.
        boolean takesBack = abandons || (line.contains("--deadline") && strategy.equals("offline"));
        if (abandons) {
            startOver(fleet);
        }
        Map<String, KubeVersion> before = new HashMap<>();
        NAMES.forEach(name -> before.put(name, fleet.version(name)));
        String victim = fleet.version("staging").equals(TARGET) && chance(85) ? oneOf(PRODUCTION) : "staging";
        Mishap mishap = mishapIn(victim, abandons ? 8 : 30);

        last = fleet.run(line, victim, mishap);
        mishap.struck().ifPresent(struck -> covered.accept(struck == Mishap.Kind.KILL ? "a kill" : "a fault"));
        if (last.output().contains("deadline")) {
            covered.accept("a deadline");
        }
        requireSilentMonitors(fleet);
        requireInStep(before, line.contains("--all-stages"));
        if (takesBack) {
            startOver(fleet);
        }
        if (last.exit() != Ending.KILLED) {
            requireAllReported();
        }
        if (last.exit() == Ending.KILLED || !fleet.unreachable.isEmpty()) {
            fleet.unreachable.clear();
            last = fleet.run(APPLY + " --dry-run");
            requireAllReported();
        } else if (last.exit() == 0) {
            assertThat(last.changes()).as("changes left at exit 0").isEmpty();
            fleet.clusters.values().forEach(WatchedCluster::requireServing);
        }
        last.restore().ifPresent(this::restore);
    }

    private Mishap mishapIn(String victim, int moments) {
        Mishap.Kind kind = chance(40) ? Mishap.Kind.KILL : oneOf(List.of(Mishap.Kind.values()));
        return chance(70)
                ? new Mishap(kind, random.nextInt(moments), fleet.sandbox(victim))
                : Mishap.none(fleet.sandbox(victim));
    }

    /** Every printed command is run. Mostly that is on copies, so that the window can go on from the untidy state. */
    private void restore(String command) {
        cover(strategy + " restored");
        if (chance(15)) {
            restore(fleet, command);
            last = Ending.ofText(0, "");
        } else {
            fleet.played.add("# on copies:");
            restore(fleet.copy(), command);
        }
    }

    private static void restore(FleetScene scene, String command) {
        startOver(scene);
        assertThat(scene.expect(0, command).changes()).isEmpty();
        requireSilentMonitors(scene);
        scene.clusters.values().forEach(WatchedCluster::requireServing);
        startOver(scene);
    }

    private void requireInStep(Map<String, KubeVersion> before, boolean allStages) {
        for (String name : PRODUCTION) {
            assertThat(minorsMoved(name) == 0 || fleet.version("staging").equals(TARGET))
                    .as("%s waits for staging", name)
                    .isTrue();
            // An offline plan is one stage, however many versions it crosses.
            if (strategy.equals("offline")) {
                continue;
            }
            assertThat(allStages || before.get(name).minorsBehind(fleet.version(name)) <= 1)
                    .as("%s does one stage in one run", name)
                    .isTrue();
            boolean waited = before.get(name).equals(fleet.version(name));
            assertThat(allStages || waited || !wasAhead(name, before))
                    .as("%s waits while it is ahead", name)
                    .isTrue();
            assertThat(PRODUCTION)
                    .as("%s is at most one stage ahead", name)
                    .allMatch(other ->
                            fleet.version(other).equals(TARGET) || minorsMoved(name) <= minorsMoved(other) + 1);
        }
        if (minorsMoved("a") != minorsMoved("b")) {
            covered.accept("one cluster ahead");
        }
    }

    private boolean wasAhead(String name, Map<String, KubeVersion> before) {
        int moved = origins.get(name).minorsBehind(before.get(name));
        return PRODUCTION.stream()
                .filter(other -> !before.get(other).equals(TARGET))
                .anyMatch(other -> origins.get(other).minorsBehind(before.get(other)) < moved);
    }

    private int minorsMoved(String name) {
        return origins.get(name).minorsBehind(fleet.version(name));
    }

    private void requireAllReported() {
        fleet.clusters.forEach((name, cluster) -> {
            if (fleet.unreachable.contains(name)) {
                return;
            }
            List<String> said = last.changes().stream()
                    .filter(change -> change.startsWith(name + ": "))
                    .toList();
            for (UserValues.Difference difference : cluster.values.differences(cluster.sandbox)) {
                String why = name + ": " + difference.detail() + ", after:\n" + last.output();
                assertThat(String.join(" ", said).toLowerCase(Locale.ROOT))
                        .as(why)
                        .contains(difference.word());
                assertThat(last.down() || !difference.outage()).as(why).isTrue();
                assertThat(last.restore()).as(why).isPresent();
                assertThat(last.output()).as(why).doesNotContainPattern(" " + name + " +not-started");
            }
        });
    }

    private static void requireSilentMonitors(FleetScene scene) {
        scene.clusters.forEach((name, cluster) ->
                assertThat(cluster.monitor.breaches()).as(name).isEmpty());
    }

    private static void startOver(FleetScene scene) {
        scene.clusters.values().forEach(cluster -> cluster.monitor.startOver());
    }

    private void note(String what) {
        fleet.played.add("# " + what);
        cover(what);
    }

    private void cover(String situation) {
        covered.accept(situation);
        if (last.down()) {
            covered.accept(situation + " while down");
        }
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
