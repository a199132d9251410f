package dev.upshift.proof.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Main;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.ExitCode;
import dev.upshift.model.kube.Node;
import dev.upshift.proof.monitor.InvariantMonitor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A sandbox that whole command lines are run against. After each apply, what Upshift said is held against what is so. */
public final class WatchedCluster {
    private static final int MINUTES_TO_SERVE = 90;

    public final Sandbox sandbox;
    public final InvariantMonitor monitor;
    public final UserValues values;

    private final Path folder;
    private final Path box;
    private final List<String> played;
    private String lastOutput = "";

    /** @param box the folder by which commands name the sandbox */
    public WatchedCluster(Sandbox sandbox, UserValues values, Path folder, Path box, List<String> played) {
        this.sandbox = sandbox;
        this.values = values;
        this.folder = folder;
        this.box = box;
        this.played = played;
        monitor = new InvariantMonitor(sandbox.ports(), List.of());
    }

    /** For trying a command without its effects. */
    public WatchedCluster copy() {
        WatchedCluster copy =
                new WatchedCluster(Sandbox.of(sandbox.save()), new UserValues(values), folder, box, played);
        copy.monitor.startOver();
        return copy;
    }

    void note(String what) {
        played.add("# " + what);
    }

    /** A whole line, such as one that Upshift printed. No word of ours needs quotes. */
    public Ending run(String line, Mishap mishap) {
        assertThat(line).startsWith("upshift ").doesNotContain("'", "\"");
        StringWriter out = new StringWriter();
        StringWriter screen = new StringWriter();
        boolean json = line.contains(" -o json");
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintWriter(json ? out : screen),
                new PrintWriter(screen),
                Set.of(),
                Map.of(),
                folder);
        String[] words = Stream.of(line.split(" ")).skip(1).toArray(String[]::new);
        int exit = Ending.KILLED;
        try (SandboxDirectory.Mount unused =
                SandboxDirectory.mount(box, sandbox, () -> mishap.around(monitor.newRun()))) {
            exit = Main.run(terminal, mishap.signal(), words);
        } catch (KillSwitch.Killed killed) {
            screen.append("(killed)\n");
        } finally {
            sandbox.faults().clear();
        }
        if (!line.startsWith("upshift status")) {
            played.add(line.replace(folder + "/", "") + mishap + " -> " + exit);
            lastOutput = screen.toString();
        }
        assertThat(screen.toString()).as("the output").doesNotContain("hit an unexpected error");
        if (!json || exit == Ending.KILLED) {
            return Ending.ofText(exit, screen.toString());
        }
        String document = line.startsWith("upshift apply")
                ? out.toString().lines().reduce("{}", (earlier, later) -> later)
                : out.toString();
        return Ending.ofJson(exit, document, screen.toString());
    }

    public Ending run(String line) {
        return run(line, Mishap.none(sandbox));
    }

    public Ending status() {
        Ending status = run("upshift status -o json --sandbox " + box);
        require(status.exit() == 0, "status failed: " + status.output());
        return status;
    }

    /** Gives how the run ended or, after a kill, what {@code status} says. */
    Ending apply(String line, Mishap mishap) {
        Ending ending = run(line, mishap);
        require(monitor.breaches().isEmpty(), "The monitor saw " + monitor.breaches());
        require(ending.exit() != ExitCode.BAD_INPUT.number(), "The command was not understood");
        Ending status = status();
        requireAllReported(status, "status");
        if (ending.exit() == Ending.KILLED) {
            return new Ending(
                    Ending.KILLED,
                    "",
                    status.changes(),
                    status.down(),
                    status.restore().map(command -> command + " --yes"),
                    Optional.empty());
        }
        requireAllReported(ending, "the run");
        // A run that is cut off from the Lease cannot know whether its last write arrived.
        boolean cutOff = mishap.struck()
                .filter(
                        Set.of(Mishap.Kind.API_SERVER_GONE, Mishap.Kind.CREDENTIALS_EXPIRE, Mishap.Kind.LEASE_DELETED)
                                ::contains)
                .isPresent();
        require(
                cutOff || Set.copyOf(ending.changes()).equals(Set.copyOf(status.changes())),
                "The run and status disagree: " + ending.changes() + " against " + status.changes());
        if (ending.exit() == 0) {
            require(ending.changes().isEmpty(), "Exit 0 with changes left: " + ending.changes());
            require(sandbox.ports().kube().nodes().stream().anyMatch(Node::ready), "Exit 0 with no Ready node");
        }
        return ending;
    }

    /** The command must end with 0, with every value as its user set it, and every workload must then serve. */
    public void restoreWith(String line) {
        monitor.startOver();
        Ending ending = apply(line, Mishap.none(sandbox));
        if (awaitsBrokenWebhook(ending)) {
            note("the webhook's application is repaired");
            WindowApplications.repair(sandbox);
            ending = apply(line, Mishap.none(sandbox));
        }
        require(ending.exit() == 0, "The command did not restore the cluster");
        requireServing();
    }

    /** A webhook whose pods crash rightly stays open, because it would otherwise refuse every new pod. */
    boolean awaitsBrokenWebhook(Ending ending) {
        return ending.exit() != 0
                && WindowApplications.isCrashing(sandbox)
                && !ending.changes().isEmpty()
                && ending.changes().stream().allMatch(change -> change.contains("failurePolicy"));
    }

    /** Upshift cannot repair an application that does not run on new nodes, so its owner does that first. */
    public void requireServing() {
        WindowApplications.repair(sandbox);
        for (int minute = 0;
                minute < MINUTES_TO_SERVE && !UserValues.notServing(sandbox).isEmpty();
                minute++) {
            sandbox.sleep(Duration.ofMinutes(1));
        }
        require(UserValues.notServing(sandbox).isEmpty(), "These do not serve: " + UserValues.notServing(sandbox));
        require(values.differences(sandbox).isEmpty(), "Still changed: " + values.differences(sandbox));
    }

    private void requireAllReported(Ending said, String by) {
        String all = String.join(" ", said.changes()).toLowerCase(Locale.ROOT);
        for (UserValues.Difference difference : values.differences(sandbox)) {
            require(
                    all.contains(difference.word()),
                    "Not reported by " + by + ": " + difference.detail() + "; it says " + said.changes());
            require(said.down() || !difference.outage(), "Not called an outage by " + by + ": " + difference.detail());
        }
        require(said.changes().isEmpty() || said.restore().isPresent(), "No restore command from " + by);
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            List<String> lines = lastOutput.lines().toList();
            throw new AssertionError(otherwise + "\nThe last output:\n    "
                    + String.join("\n    ", lines.subList(Math.max(0, lines.size() - 30), lines.size())));
        }
    }
}
