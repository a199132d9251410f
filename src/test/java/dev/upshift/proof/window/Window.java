package dev.upshift.proof.window;

import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.Step;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One untidy maintenance window, which its seed decides. */
final class Window {
    private static final int MOVES = 7;
    private static final Duration LAST_POLLS = Duration.ofMinutes(10);
    private static final String FLAGS = " --yes --poll-interval 2m --lock-duration 6m";

    private final Random random;
    private final String trialFlags;
    private final Path folder;
    private final Path box;
    private final Consumer<String> covered;
    private final WindowCluster shape;
    private final WatchedCluster cluster;
    private final Colleague colleague;

    /** Missing in the windows whose applications stay healthy. */
    private final @Nullable WindowApplications applications;

    /** The plan that the user works with, while its file is there. */
    private @Nullable PlanAtHand plan;
    /** The plan that ran last, and is the one that a printed command goes on with. */
    private @Nullable PlanAtHand ranLast;

    private Ending last = Ending.ofText(0, "");
    private int plans;
    private boolean rolledBack;

    private record PlanAtHand(Path file, Plan plan, String kind) {}

    /**
     * @param played is given each command and edit
     * @param covered is told each situation that comes about
     */
    Window(long seed, Path folder, List<String> played, Consumer<String> covered) throws IOException {
        // Neighbouring seeds would give Random nearly the same first numbers.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.folder = folder;
        this.covered = covered;
        box = folder.resolve("box");
        trialFlags = seed % 4 == 0
                ? " --soak 4m"
                        + List.of(" --canary 1", " --canary 100%", " --canary 1", "")
                                .get((int) (seed / 4 % 4))
                : "";
        shape = WindowCluster.from(random);
        Sandbox sandbox = shape.build();
        cluster = new WatchedCluster(sandbox, new UserValues(sandbox), folder, box, played);
        colleague = new Colleague(cluster, random);
        cluster.note(shape.toString());
        // These have numbers of their own, so that a seed plays the same moves for as long as they make no difference.
        applications = seed % 3 == 0
                ? new WindowApplications(sandbox, new Random(new SplittableRandom(-seed).nextLong()))
                : null;
        if (applications != null) {
            cluster.monitor.watchChecks(() -> applications.checkTroubleSince(sandbox.now()).map(Enum::name).stream()
                    .toList());
        }
        Files.writeString(
                folder.resolve("upshift.yaml"),
                WindowCluster.SETTINGS + (applications == null ? "" : applications.settings()));
    }

    void play() throws IOException {
        try (applications) {
            playMoves();
        }
    }

    private void playMoves() throws IOException {
        for (int move = 0; move < MOVES; move++) {
            if (plan == null && ranLast == null) {
                plan = makePlan().orElse(null);
            }
            if (chance(move == 0 ? 30 : 45)) {
                meanwhile();
            }
            Optional.ofNullable(applications)
                    .flatMap(WindowApplications::change)
                    .ifPresent(cluster::note);
            move();
        }
        cluster.note("the window ends");
        cluster.restoreWith(abandonByTarget());
    }

    private void move() {
        int choice = ranLast == null ? 0 : random.nextInt(100);
        if (choice < 50 && plan != null) {
            if (plan.equals(ranLast) && last.goOn().isPresent() && chance(60)) {
                cover("go on");
                apply(last.goOn().orElseThrow(), plan);
            } else {
                apply(
                        "upshift apply " + plan.file() + extent(plan) + (plan.equals(ranLast) ? "" : " --supersede")
                                + flags(),
                        plan);
            }
        } else if (choice < 78) {
            makePlan().ifPresent(next -> {
                cover("supersede");
                plan = next;
                apply("upshift apply " + next.file() + " --supersede" + extent(next) + flags(), next);
            });
        } else if (choice < 86 && plan != null && plan.equals(ranLast)) {
            cover("abandon with the plan");
            apply("upshift apply " + plan.file() + " --abandon" + supersedeIfRefused() + flags(), plan);
        } else if (choice < 93) {
            makePlan().ifPresent(other -> {
                cover("abandon with another plan");
                apply("upshift apply " + other.file() + " --abandon --supersede" + flags(), ranLast);
            });
        } else {
            cover("abandon with a target");
            apply(abandonByTarget(), ranLast);
        }
    }

    private void apply(String line, @Nullable PlanAtHand applied) {
        boolean abandons = line.contains("--abandon");
        if (abandons || !Objects.equals(applied, ranLast)) {
            cluster.monitor.startOver();
        }
        Optional.ofNullable(applied).ifPresent(one -> tellMonitor(one.plan()));
        ranLast = applied;
        boolean wasDown = last.down();
        Mishap mishap = chance(60) ? mishap(abandons ? 10 : chance(50) ? 24 : 70) : Mishap.none(cluster.sandbox);
        Instant start = cluster.sandbox.now();
        boolean wasServing = applications != null && applications.isServing();
        last = cluster.apply(line, mishap);
        if (applications != null) {
            judgeHealth(applications, abandons || isRollback(applied), start, wasServing);
        }
        mishap.struck().ifPresent(kind -> cover(kind.name()));
        if (applied != null && !abandons) {
            coverEndOf(applied);
        }
        if (mishap.struck().isEmpty()) {
            judgeUndisturbed(line, wasDown);
        }
        if (abandons || mayHaveEndedOutage(line)) {
            cluster.monitor.startOver();
        }
        followUp(abandons);
    }

    private static boolean isRollback(@Nullable PlanAtHand plan) {
        return plan != null && plan.kind().equals("rollback");
    }

    private void followUp(boolean abandoned) {
        if (last.exit() == 0) {
            cluster.requireServing();
            plan = abandoned && chance(50) ? plan : null;
            ranLast = null;
        } else {
            last.restore().ifPresent(this::restore);
        }
    }

    private void judgeHealth(WindowApplications watched, boolean goesBack, Instant start, boolean wasServing) {
        Instant lately = cluster.sandbox.now().minus(LAST_POLLS);
        Optional<WindowApplications.Trouble> ofCheck = watched.checkTroubleSince(cluster.sandbox.now());
        Optional<WindowApplications.Trouble> trouble =
                ofCheck.or(() -> Optional.of(WindowApplications.Trouble.APP_BREAKS)
                        .filter(unused -> WindowApplications.isCrashing(cluster.sandbox)));
        if (goesBack) {
            trouble.ifPresent(unused -> covered.accept("going back while unhealthy"));
            cluster.require(
                    !last.words().matches(".*It is not safe to (start|continue).*(health-url|workload-unhealthy).*"),
                    "The applications' health held back the rollback");
        } else if (last.exit() == 0) {
            cluster.require(
                    !(wasServing && WindowApplications.isCrashing(cluster.sandbox)),
                    "Exit 0 although the run broke the application");
            cluster.require(
                    lately.isBefore(start) || watched.checkTroubleSince(lately).isEmpty(),
                    "Exit 0 although the health URL is not good");
            if (last.words().contains("healthy again")) {
                covered.accept("recovered during a run");
            }
        } else {
            trouble.ifPresent(kind -> covered.accept(kind + " exit " + last.exit()));
        }
    }

    /** After a deadline has ended an outage early, the next run rightly starts another. */
    private boolean mayHaveEndedOutage(String line) {
        return last.words().contains("The outage was ended early") || line.matches(".*--deadline.*-o json");
    }

    /** A plan that was refused may never have replaced the unfinished one, and is then another plan's file. */
    private String supersedeIfRefused() {
        return last.exit() == ExitCode.BLOCKED.number() ? " --supersede" : "";
    }

    private void tellMonitor(Plan applied) {
        cluster.monitor.allow(applied.goesOffline(), applied.operation() == Plan.Operation.ROLLBACK);
        // A rollback that was given up may leave an add-on that is too new, and no upgrade downgrades one.
        rolledBack |= applied.operation() == Plan.Operation.ROLLBACK;
        cluster.monitor.expectAddonsToFit(applied.operation() == Plan.Operation.UPGRADE && !rolledBack);
        applied.actions(MigrationAction.DrainNodes.class).forEach(drain -> cluster.monitor.allowDrains());
    }

    private void judgeUndisturbed(String line, boolean wasDown) {
        cluster.require(
                last.exit() == 0 || !line.contains("--abandon") || cluster.awaitsBrokenWebhook(last),
                "Nothing went wrong, but the abandon failed");
        if (line.contains("--deadline") && last.exit() == ExitCode.PAUSED.number()) {
            cover("deadline");
            cluster.require(wasDown || !last.down(), "The deadline left an outage");
        }
        if (line.contains("--until") && last.exit() == ExitCode.PAUSED.number()) {
            cover("until");
        }
    }

    /** Every printed command is run. Mostly that is on a copy, so that the window can go on from the untidy state. */
    private void restore(String command) {
        cover("restore");
        if (chance(15)) {
            cluster.restoreWith(command);
            cluster.monitor.startOver();
            last = Ending.ofText(0, "");
            ranLast = null;
            return;
        }
        WatchedCluster copy = cluster.copy();
        cluster.note("on a copy:");
        if (chance(30)) {
            cover("restore without the Lease");
            cluster.note("the Lease is deleted");
            copy.sandbox.fleet().deleteLease();
        }
        copy.restoreWith(command);
        cluster.note("back on the cluster");
    }

    private void meanwhile() throws IOException {
        int choice = random.nextInt(100);
        if (choice < 15) {
            cover("Lease deleted between runs");
            cluster.note("the Lease is deleted");
            cluster.sandbox.fleet().deleteLease();
        } else if (choice < 30 && plan != null && ranLast != null) {
            cover("plan file lost");
            cluster.note("the plan file is lost");
            Files.delete(plan.file());
            plan = null;
        } else if (choice < 45) {
            cluster.note("half an hour passes");
            cluster.sandbox.sleep(Duration.ofMinutes(30));
        } else {
            Colleague.Edit edit = oneOf(List.of(Colleague.Edit.values()));
            if (colleague.make(edit)) {
                cover("edit of " + edit);
            }
        }
    }

    /** Empty if planning refuses, as it may in an untidy state. */
    private Optional<PlanAtHand> makePlan() {
        KubeVersion now = new ActualCluster(cluster.sandbox.ports()).controlPlane();
        List<String> kinds = new ArrayList<>(List.of("lockstep", "lockstep", "skew"));
        kinds.addAll(Collections.nCopies(shape.launchTemplate() ? 0 : 2, "replace-nodegroup"));
        kinds.addAll(Collections.nCopies(shape.fargate() ? 0 : 4, "offline"));
        kinds.addAll(Collections.nCopies(now.isAfter(shape.version()) ? 4 : 0, "rollback"));
        String kind = oneOf(kinds);
        KubeVersion to = new KubeVersion(1, Math.min(now.minor() + 1 + random.nextInt(2), 36));
        String words = switch (kind) {
            case "rollback" -> kind;
            case "replace-nodegroup" -> kind + " --nodegroup general --instance-types c6i.2xlarge";
            default -> "upgrade --to " + to + " --strategy " + kind + optionsOf(kind, now.next(), to);
        };
        Path file = folder.resolve("plan" + ++plans + ".json");
        cluster.run("upshift plan " + words + " --sandbox " + box + " --save " + file);
        return Files.exists(file)
                ? Optional.of(new PlanAtHand(file, PlanFile.read(file).plan(), kind))
                : Optional.empty();
    }

    private String optionsOf(String strategy, KubeVersion next, KubeVersion to) {
        if (strategy.equals("offline") && shape.launchTemplate() && to.isAfter(next)) {
            return " --test-node-after " + next + " --test-node-group general --test-node-type m6i.large";
        }
        return (strategy.equals("lockstep") && chance(25) ? " --reserve-surge general" : "")
                + (strategy.equals("offline") ? "" : trialFlags);
    }

    private String extent(PlanAtHand applied) {
        List<Step> steps = applied.plan().steps();
        int choice = random.nextInt(100);
        if (choice < 25 && !steps.isEmpty()) {
            return " --all-stages --until " + oneOf(steps).id().text();
        }
        String stages = chance(50) ? " --all-stages" : "";
        return choice < 45 ? stages + " --deadline " + (5 + random.nextInt(120)) + "m" : stages;
    }

    private Mishap mishap(int moments) {
        Mishap.Kind kind = chance(35) ? Mishap.Kind.KILL : oneOf(List.of(Mishap.Kind.values()));
        return new Mishap(kind, random.nextInt(moments), cluster.sandbox);
    }

    private String abandonByTarget() {
        return "upshift apply --abandon --sandbox " + box + flags();
    }

    private String flags() {
        return FLAGS + (chance(15) ? " -o json" : "");
    }

    private void coverEndOf(PlanAtHand applied) {
        String stopped = last.changes().isEmpty() ? " stopped" : " left changes";
        covered.accept(applied.kind() + (last.exit() == 0 ? " finished" : stopped));
        if (applied.plan().actions(CanaryAction.PromoteCanary.class).findAny().isPresent()) {
            covered.accept("canary"
                    + (last.exit() == 0
                            ? " finished"
                            : last.words().contains("Upshift has undone") ? " undone" : stopped));
        }
    }

    /** Also says in which state the cluster was. */
    private void cover(String situation) {
        covered.accept(situation);
        if (!last.changes().isEmpty()) {
            covered.accept(situation + (last.down() ? " while down" : " while changed"));
        }
        if (shape.karpenter() && last.down()) {
            covered.accept("Karpenter down");
        }
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
