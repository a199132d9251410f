package dev.upshift.proof.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.function.Consumer;

/** A user at a terminal, with one small cluster. Every apply is held against what the cluster really shows. */
public final class Shift {
    public static final WindowCluster MANAGED = shape(false);
    public static final WindowCluster WITH_KARPENTER = shape(true);

    public final WatchedCluster cluster;
    public final Sandbox sandbox;
    public final ActualCluster world;
    public final Path box;
    private final Path folder;
    private int edits;

    public Shift(WindowCluster shape, Path folder) {
        this.folder = folder;
        box = folder.resolve("box");
        sandbox = shape.build();
        world = new ActualCluster(sandbox.ports());
        cluster = new WatchedCluster(sandbox, new UserValues(sandbox), folder, box, new ArrayList<>());
        try {
            Files.writeString(folder.resolve("upshift.yaml"), WindowCluster.SETTINGS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static WindowCluster shape(boolean karpenter) {
        return new WindowCluster(KubeVersion.parse("1.33"), karpenter, true, true, false, false, false);
    }

    /** Saves an upgrade plan, and tells the monitor what it consents to. */
    public Path plan(String name, String flags) {
        Path file = folder.resolve(name + ".json");
        Ending planned = cluster.run("upshift plan upgrade " + flags + " --sandbox " + box + " --save " + file);
        assertThat(planned.exit()).as(planned.output()).isZero();
        cluster.monitor.startOver();
        cluster.monitor.allow(flags.contains("offline"), false);
        return file;
    }

    public Path planOffline() {
        return plan("offline", "--to 1.34 --strategy offline");
    }

    /** An offline plan that has stopped at zero nodes, before the control plane upgrade. */
    public Path goDown() {
        Path plan = planOffline();
        assertThat(apply(plan + " --until offline/down/general").down()).isTrue();
        return plan;
    }

    public Ending apply(String words) {
        return apply(words, Mishap.none(sandbox));
    }

    public Ending apply(String words, Mishap mishap) {
        return cluster.apply("upshift apply " + words + " --yes --poll-interval 1m", mishap);
    }

    public void scale(String group, Nodegroup.Scaling sizes) {
        edit(
                UserValues.Field.SIZES,
                group,
                sizes,
                token -> sandbox.ports().eks().scaleNodegroup(group, sizes, token));
    }

    public void configure(String group, UpdateConfig config) {
        edit(
                UserValues.Field.UPDATE_CONFIG,
                group,
                config,
                token -> sandbox.ports().eks().updateNodegroupConfig(group, config, token));
    }

    private void edit(UserValues.Field field, String group, Object value, Consumer<RequestToken> request) {
        cluster.values.set(
                sandbox,
                new UserValues.Setting(field, group),
                value,
                () -> request.accept(new RequestToken("edit-" + ++edits)));
        sandbox.sleep(Duration.ofMinutes(5));
        cluster.monitor.startOver();
    }

    /** As if an admission policy, or AWS, refused every call with this name. */
    public Ending applyRefusing(String call, String words) {
        return apply(words, Mishap.refusing(call, sandbox));
    }
}
