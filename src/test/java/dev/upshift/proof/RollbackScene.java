package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Main;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Consent;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.InvariantMonitor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.proof.window.Ending;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A cluster that whole commands upgrade from 1.35 to 1.36 and roll back, under the monitor. */
public final class RollbackScene {
    public static final String RECOVERED = "The applications have recovered";
    public static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");

    public final Sandbox sandbox;
    public final ActualCluster world;

    /** Stands around every call that a changing command makes. */
    public Interceptor interceptor = Interceptor.Call::proceed;

    private final Path folder;
    private InvariantMonitor monitor;

    public RollbackScene(ClusterSpec spec, Path folder) {
        this(Sandbox.of(spec), folder);
    }

    public RollbackScene(Sandbox sandbox, Path folder) {
        this.sandbox = sandbox;
        this.folder = folder;
        world = new ActualCluster(sandbox.ports());
        monitor = new InvariantMonitor(sandbox.ports(), List.of());
    }

    public static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.35")
                .zones(2)
                .with(GroupSpec.named("general").zones(1).nodes(3))
                .with(WorkloadSpec.deployment("shop", "web").replicas(3).onePer("kubernetes.io/hostname"));
    }

    public static ClusterSpec shopWithPdb() {
        return shop().with(BudgetSpec.named("shop", "web"));
    }

    public String upgrade(int exit) {
        run(0, "plan upgrade --to 1.36 --sandbox BOX --save UP");
        return run(exit, "apply UP --yes");
    }

    public String planRollback(int exit, Consent... consents) {
        monitor = new InvariantMonitor(sandbox.ports(), List.of(consents));
        monitor.allow(false, true);
        StringBuilder line = new StringBuilder("plan rollback --sandbox BOX --save BACK");
        List.of(consents).forEach(consent -> line.append(' ').append(consent));
        return run(exit, line.toString());
    }

    public String applyRollback(int exit) {
        String output = run(exit, "apply BACK --yes --supersede");
        if (exit == 0) {
            assertThat(world.controlPlane()).hasToString("1.35");
            assertThat(monitor.breachesAtRest()).isEmpty();
        }
        return output;
    }

    /** From now on, {@code web} crashes for as long as the cluster has a node at 1.36. */
    public void crashWebOnNewNodes() {
        boolean[] crashing = {false};
        interceptor = call -> {
            if (call.name().equals("sleep")
                    && crashing[0]
                            != nodes().stream().anyMatch(node -> node.kubelet().minor() == 36)) {
                crashing[0] = !crashing[0];
                sandbox.fleet().setCrashing(WEB, crashing[0]);
            }
            return call.proceed();
        };
    }

    public void crash(ObjectRef workload, boolean crashing) {
        sandbox.fleet().setCrashing(workload, crashing);
        sandbox.sleep(Duration.ofMinutes(10));
    }

    public List<Node> nodes() {
        return sandbox.fleet().nodes();
    }

    public List<String> cordoned() {
        return nodes().stream().filter(Node::cordoned).map(Node::name).toList();
    }

    /** Gives the output with its line breaks taken out. BOX, UP and BACK stand for the sandbox and the two plans. */
    public String run(int exit, String line) {
        Path box = folder.resolve("box");
        Map<String, Path> paths =
                Map.of("BOX", box, "UP", folder.resolve("up.json"), "BACK", folder.resolve("back.json"));
        String[] words = line.split(" ");
        for (int index = 0; index < words.length; index++) {
            words[index] = paths.containsKey(words[index]) ? String.valueOf(paths.get(words[index])) : words[index];
        }
        StringWriter screen = new StringWriter();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintWriter(screen),
                new PrintWriter(screen),
                Set.of(),
                Map.of(),
                folder);
        int ended;
        try (SandboxDirectory.Mount unused =
                SandboxDirectory.mount(box, sandbox, () -> interceptor.around(monitor.newRun()))) {
            ended = Main.run(terminal, new StopSignal(), words);
        } catch (KillSwitch.Killed killed) {
            ended = Ending.KILLED;
        }

        assertThat(ended).as("the exit code of %s, after:%n%s", line, screen).isEqualTo(exit);
        return screen.toString().replaceAll("\\s+", " ");
    }
}
