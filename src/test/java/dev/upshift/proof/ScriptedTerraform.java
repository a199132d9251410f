package dev.upshift.proof;

import dev.upshift.lab.cluster.Await;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.port.EksPort;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.port.TerraformPort;
import dev.upshift.process.Program;
import dev.upshift.proof.Interceptor.Call;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.store.Json;
import dev.upshift.terraform.TerraformAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A stand-in for the binary, behind the real adapter. The script hands its arguments to this class, which answers for a
 * module of one cluster, one group and its add-ons, with the sandbox as its state.
 */
final class ScriptedTerraform {
    private static final String SCRIPT = """
            #!/bin/sh
            cd "$(dirname "$0")"
            printf '%s\\n' "$TF_WORKSPACE" "$@" > asking && mv asking asked
            read -r code < answered
            cat out
            exit "$code"
            """;

    final List<String> commands = new ArrayList<>();

    /** Errors to answer with, each once, by command. */
    final Deque<Map.Entry<String, ObjectNode>> errors = new ArrayDeque<>();

    private final Sandbox sandbox;
    private final Path folder;
    private Consumer<ObjectNode> tampering = plan -> {};

    ScriptedTerraform(Sandbox sandbox, Path folder) {
        this.sandbox = sandbox;
        this.folder = folder;
        io(() -> {
            Files.writeString(Files.createDirectories(folder).resolve("tofu"), SCRIPT)
                    .toFile()
                    .setExecutable(true);
            return Program.of(List.of("mkfifo", folder.resolve("answered").toString()))
                    .run(Duration.ofSeconds(10));
        });
    }

    void tamperWith(Consumer<ObjectNode> shown) {
        tampering = shown;
    }

    void fail(String command, String summary, String detail) {
        ObjectNode line = Json.MAPPER.createObjectNode();
        line.putObject("diagnostic")
                .put("severity", "error")
                .put("summary", summary)
                .put("detail", detail);
        errors.add(Map.entry(command, line));
    }

    /** Gives a run the real adapter. Each command takes none of the sandbox's time, and is seen running once. */
    Interceptor before(Interceptor inner) {
        TerraformPort adapter = new TerraformAdapter();
        return new Interceptor() {
            @Override
            public @Nullable Object intercept(Call call) {
                Object result = inner.intercept(call);
                return result instanceof TerraformPort.Pending<?> pending ? finished(pending) : result;
            }

            @Override
            public Ports around(Ports ports) {
                return Interceptor.super.around(new Ports(
                        ports.eks(),
                        ports.ec2(),
                        ports.kube(),
                        ports.lease(),
                        ports.backups(),
                        ports.clock(),
                        ports.compute(),
                        ports.workloads(),
                        ports.controllers(),
                        ports.roles(),
                        ports.helm(),
                        adapter));
            }
        };
    }

    /** Lets a command that outlived its run come to its end. */
    void serveOrphan() {
        Await.until("the orphan", this::serve);
    }

    private <T> TerraformPort.Pending<T> finished(TerraformPort.Pending<T> pending) {
        AtomicBoolean seen = new AtomicBoolean();
        return () -> {
            Optional<T> result = Optional.empty();
            while (seen.getAndSet(true) && result.isEmpty()) {
                serve();
                LockSupport.parkNanos(200_000);
                result = pending.poll();
            }
            return result;
        };
    }

    private boolean serve() {
        Path asked = folder.resolve("asked");
        return Files.exists(asked)
                && io(() -> {
                    List<String> words = Files.readAllLines(asked);
                    Files.delete(asked);
                    commands.add(
                            String.join(" ", words).replace(folder + "/", "").replace(folder.toString(), "."));
                    boolean fails = !errors.isEmpty() && errors.peek().getKey().equals(words.get(2));
                    Files.writeString(
                            folder.resolve("out"), (fails ? errors.remove().getValue() : answer(words)).toString());
                    Files.writeString(folder.resolve("answered"), fails ? "1\n" : "0\n");
                    return true;
                });
    }

    private JsonNode answer(List<String> words) throws IOException {
        Path last = Path.of(words.get(words.size() - 1));
        ObjectNode shown = Json.MAPPER.createObjectNode();
        if (words.get(2).equals("plan")) {
            Files.writeString(
                    Path.of(values(words, "-out=").findFirst().orElseThrow()),
                    plan(words).toString());
        } else if (words.get(2).equals("apply")) {
            Json.MAPPER.readTree(last).path("resource_changes").forEach(this::apply);
        } else if (last.isAbsolute()) {
            shown = (ObjectNode) Json.MAPPER.readTree(last);
            tampering.accept(shown);
        } else {
            ArrayNode resources = shown.put("format_version", "1.0").withArray("/values/root_module/resources");
            state().forEach((address, values) -> resource(resources, address).set("values", values));
            tampering.accept(shown);
        }
        return shown;
    }

    private Map<String, ObjectNode> state() {
        EksPort eks = sandbox.ports().eks();
        Cluster cluster = eks.cluster();
        Map<String, ObjectNode> state = new LinkedHashMap<>();
        Function<String, ObjectNode> member =
                address -> state.computeIfAbsent(address, unused -> Json.MAPPER.createObjectNode());
        member.apply("aws_eks_cluster.this")
                .put("name", cluster.name())
                .put("arn", cluster.arn())
                .put("version", cluster.version().toString());
        Nodegroup group = eks.nodegroup("general").orElseThrow();
        member.apply("aws_eks_node_group.general")
                .put("cluster_name", cluster.name())
                .put("node_group_name", group.name())
                .put("version", group.version().toString())
                .putArray("scaling_config")
                .addObject()
                .put("min_size", group.scaling().min())
                .put("desired_size", group.scaling().desired());
        eks.addonNames()
                .forEach(name -> member.apply("aws_eks_addon." + name)
                        .put("cluster_name", cluster.name())
                        .put("addon_name", name)
                        .put(
                                "addon_version",
                                eks.addon(name).orElseThrow().version().toString()));
        return state;
    }

    /** The target, and the cluster that it depends on. */
    private ObjectNode plan(List<String> words) {
        Map<String, String> variables = new HashMap<>();
        Stream.concat(
                        values(words, "-var-file=")
                                .flatMap(file -> io(() -> Files.readAllLines(Path.of(file))).stream()),
                        values(words, "-var="))
                .map(line -> line.replaceAll("[ \"]", "").split("=", 2))
                .forEach(pair -> variables.put(pair[0], pair[1]));
        ObjectNode plan = Json.MAPPER.createObjectNode().put("format_version", "1.2");
        Stream.concat(Stream.of("aws_eks_cluster.this"), values(words, "-target="))
                .distinct()
                .forEach(address -> {
                    ObjectNode before = state().get(address);
                    ObjectNode after = before.deepCopy();
                    if (before.has("addon_name")) {
                        after.put(
                                "addon_version",
                                variables.get(before.get("addon_name").asString()));
                    } else if (before.has("node_group_name")) {
                        after.put("version", variables.getOrDefault("node_version", variables.get("cluster_version")));
                        after.withObject("/scaling_config/0")
                                .put("min_size", Integer.parseInt(variables.get("min_size")))
                                .put("desired_size", Integer.parseInt(variables.get("desired_size")));
                    } else {
                        after.put("version", variables.get("cluster_version"));
                    }
                    ObjectNode change = resource(plan.withArray("resource_changes"), address)
                            .putObject("change")
                            .set("before", before);
                    change.set("after", after).putArray("actions").add(before.equals(after) ? "no-op" : "update");
                });
        return plan;
    }

    private void apply(JsonNode resource) {
        JsonNode after = resource.at("/change/after");
        EksPort eks = sandbox.ports().eks();
        RequestToken token = new RequestToken("tofu-" + commands.size());
        if (after.equals(resource.at("/change/before"))) {
            return;
        } else if (after.has("addon_name")) {
            eks.updateAddon(
                    new EksPort.AddonRequest(
                            after.get("addon_name").asString(),
                            Version.parse(after.get("addon_version").asString()),
                            EksPort.Conflicts.PRESERVE,
                            null,
                            null),
                    token);
        } else if (after.has("node_group_name")) {
            eks.updateNodegroupVersion(
                    new EksPort.NodegroupVersionRequest(
                            "general", KubeVersion.parse(after.get("version").asString()), null, null, false),
                    token);
        } else {
            eks.updateClusterVersion(KubeVersion.parse(after.get("version").asString()), false, token);
        }
    }

    private static ObjectNode resource(ArrayNode list, String address) {
        return list.addObject()
                .put("address", address)
                .put("type", address.substring(0, address.indexOf('.')))
                .put("mode", "managed");
    }

    private static Stream<String> values(List<String> words, String flag) {
        return words.stream().filter(word -> word.startsWith(flag)).map(word -> word.substring(flag.length()));
    }

    private static <T> T io(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
