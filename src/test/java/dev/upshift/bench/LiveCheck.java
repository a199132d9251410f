package dev.upshift.bench;

import dev.upshift.app.Permissions;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Backend;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.model.KubeVersion;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.Ports;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code check} on a real API server with 200 nodes and 10,000 pods, and the calls that it makes there. */
final class LiveCheck implements Benchmarks.Benchmark {
    private static final int NODES = 200;
    private static final int PODS = 10_000;

    @Override
    public void run(Path folder) throws IOException, InterruptedException {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.34").freeAddresses(4000, 4000, 4000);
        for (int group = 0; group < 4; group++) {
            spec = spec.with(GroupSpec.named("ng-" + group).nodes(NODES / 4));
        }
        Ports aws = Sandbox.of(spec).ports();
        try (ControlPlane plane = new ControlPlane(folder.resolve("control-plane"));
                AwsFront front = AwsFront.start(
                        Backend.of(aws),
                        () -> new ClusterAccess.Endpoint(
                                plane.endpoint(), plane.authority().data()))) {
            plane.webhooks().reviewTokensWith(front.tokenReviews()::answer);
            plane.runApiServerAlone(KubeVersion.parse("1.34"));
            front.tokenReviews().groups("upshift-read");
            plane.rbac()
                    .create(ShopPermissions.of(new Permissions.Need(false, true, List.of()))
                            .rbac());
            Load load = new Load(plane.api(), NODES);

            for (int pods : List.of(PODS / 10, PODS)) {
                load.upTo(pods);
                int before = plane.callsOfUpshift().size();
                front.forgetCalls();
                new Race(folder)
                        .with(front.environment())
                        .upshift("snapshot --cluster shop --save shop.json", 0)
                        .once();
                List<JsonNode> calls =
                        plane.callsOfUpshift().stream().skip(before).toList();
                long later = calls.stream()
                        .filter(call -> call.path("requestURI").asString().contains("continue="))
                        .count();
                Benchmarks.say(
                        "snapshot of %,d pods: %d calls to AWS and %d to Kubernetes, besides %d for later pages",
                        pods, front.calls().size(), calls.size() - later, later);
            }

            String kubectl = Programs.ofThisMachine()
                    .bin("kubernetes-client", "1.34.3")
                    .resolve("kubectl")
                    .toString();
            Race race = new Race(folder)
                    .with(front.environment())
                    .with(Map.of("KUBECONFIG", plane.kubeconfig().toString(), "KUBECACHEDIR", folder.toString()));
            Race.Runner listing = race.add(List.of(kubectl, "get", "pods", "-A", "-o", "json"), 0);
            Race.Runner raw = race.add(List.of(kubectl, "get", "--raw", "/api/v1/pods"), 0);
            Race.Runner check = race.upshift("check --cluster shop --to 1.36 -o json", 0);
            race.run(3);
            check.report("check on 10,000 pods", listing, "kubectl get pods -A -o json");
            check.report("check on 10,000 pods", raw, "their raw transfer");
            reportHealthPolls(new Race(folder).with(front.environment()), folder, check.median());
        }
    }

    /** In a process of its own, with the launcher's compiler and collector. */
    private static void reportHealthPolls(Race race, Path folder, double check)
            throws IOException, InterruptedException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(":"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(":"));
        race.add(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                classPath,
                                HealthPolls.class.getName(),
                                "shop"),
                        0)
                .once();
        List<Double> seconds = Files.readAllLines(folder.resolve("out")).stream()
                .map(Double::valueOf)
                .sorted()
                .toList();
        double mean =
                seconds.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
        Benchmarks.say(
                "a health poll on 10,000 pods: %.3f times check on average (%.2f s); the median poll %.3f, and the longest %.3f",
                mean / check, mean, seconds.get(seconds.size() / 2) / check, seconds.get(seconds.size() - 1) / check);
    }
}
