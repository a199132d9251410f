package dev.upshift.bench;

import dev.upshift.app.Permissions;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Backend;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.model.KubeVersion;
import dev.upshift.port.ClusterAccess;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** {@code status} on a small cluster, where most of the time is start-up, against an earlier build. */
final class LiveStatus implements Benchmarks.Benchmark {
    private static final int GROUPS = 4;
    private static final int NODES = 8;
    private static final int PODS = 50;
    private static final double TARGET = 0.7;

    @Override
    public void run(Path folder) throws IOException, InterruptedException {
        Path earlier = Path.of(Objects.requireNonNull(System.getenv("BENCH_EARLIER_BUILD"), "Use bench/run status."));
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.34");
        for (int group = 0; group < GROUPS; group++) {
            spec = spec.with(GroupSpec.named("ng-" + group).nodes(NODES / GROUPS));
        }
        try (ControlPlane plane = new ControlPlane(folder.resolve("control-plane"));
                AwsFront front = AwsFront.start(
                        Backend.of(Sandbox.of(spec).ports()),
                        () -> new ClusterAccess.Endpoint(
                                plane.endpoint(), plane.authority().data()))) {
            plane.webhooks().reviewTokensWith(front.tokenReviews()::answer);
            plane.runApiServerAlone(KubeVersion.parse("1.34"));
            front.tokenReviews().groups("upshift-read");
            plane.rbac()
                    .create(ShopPermissions.of(new Permissions.Need(false, true, List.of()))
                            .rbac());
            new Load(plane.api(), NODES).upTo(PODS);

            Race race = new Race(folder).with(front.environment());
            Race.Runner before = status(race, earlier);
            Race.Runner now = status(race, Path.of(""));
            // The first round makes any missing class archive, and warms the servers. The medians leave it out.
            race.run(Integer.parseInt(System.getenv().getOrDefault("BENCH_ROUNDS", "11")));
            now.report("status", before, "the earlier build", TARGET);
        }
    }

    /** Each build has its own launcher. The checkout's script is left out, because it first reads all the sources. */
    private static Race.Runner status(Race race, Path checkout) {
        Path root = checkout.toAbsolutePath();
        return race.add(
                List.of(
                        "env",
                        "UPSHIFT_HOME=" + root.resolve("target"),
                        root.resolve("src/main/dist/bin/upshift").toString(),
                        "status",
                        "--cluster",
                        "shop"),
                0);
    }
}
