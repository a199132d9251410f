package dev.upshift.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.controller.StoredRelease;
import dev.upshift.port.BackgroundCommand;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.HelmPort;
import dev.upshift.process.Program;
import dev.upshift.process.ScratchFolder;
import dev.upshift.store.AtomicFiles;
import dev.upshift.store.IoFailures;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Implements {@link HelmPort} with the helm binary on the PATH. Upshift decides when to wait and when to roll back, so
 * it asks Helm to do neither.
 */
public final class HelmAdapter implements HelmPort.Writer, AutoCloseable {
    private static final Duration LAST_WAIT = Duration.ofSeconds(30);
    private static final int SERVER_SIDE_MAJOR = 4;

    private final HelmTarget target;
    private final BiFunction<ObjectRef, Integer, ObjectNode> valuesOf;
    private final String program;
    private final Charts charts;
    private final List<Program.Started> started = new ArrayList<>();
    private final Map<StoredRelease, Reproduction> reproductions = new HashMap<>();
    private @Nullable ScratchFolder scratch;

    /** @param valuesOf returns the values of a revision, so that they can be redacted from the errors of a rollback */
    public HelmAdapter(HelmTarget target, BiFunction<ObjectRef, Integer, ObjectNode> valuesOf) {
        this("helm", target, valuesOf);
    }

    HelmAdapter(String program, HelmTarget target, BiFunction<ObjectRef, Integer, ObjectNode> valuesOf) {
        this.program = program;
        charts = new Charts(program, this::scratch);
        this.target = target;
        this.valuesOf = valuesOf;
    }

    @Override
    public void require(Chart chart) {
        charts.fileOf(chart);
    }

    @Override
    public List<JsonNode> crdFiles(Chart chart) {
        return charts.crdFiles(chart);
    }

    @Override
    public Set<String> crdsRendered(Chart chart, ObjectNode values) {
        return charts.rendered(chart, values).stream()
                .map(crd -> crd.at("/metadata/name").asString(""))
                .collect(Collectors.toSet());
    }

    @Override
    public Reproduction reproduce(StoredRelease stored, Chart next, KubeVersion kubernetes) {
        charts.helmVersion();
        return reproductions.computeIfAbsent(stored, unused -> {
            try (ScratchFolder folder = new ScratchFolder()) {
                String installed = stored.chart().at("/metadata/version").asString("");
                return new Reproducer(
                                new Renderer(stored, List.of(), this::helm, this::onCluster),
                                kubernetes,
                                folder.resolve("release"))
                        .run(() -> charts.otherVersion(next, installed));
            } catch (IOException e) {
                return Reproducer.uncompared(
                        stored, "Its installed chart cannot be saved: " + IoFailures.describe(e) + ".");
            }
        });
    }

    @Override
    public BackgroundCommand upgrade(ReleaseHistory history, Chart chart, ObjectNode values, List<String> integers) {
        List<String> arguments = new ArrayList<>(List.of(
                "upgrade",
                history.release().name(),
                charts.fileOf(chart).toString(),
                "--install",
                "--reset-values",
                "--values",
                "-",
                "--labels",
                Revision.LABEL + "=" + history.nextNumber()));
        arguments.addAll(Integers.asFlags(values, integers));
        return start(arguments, history, values);
    }

    @Override
    public BackgroundCommand rollBack(ReleaseHistory history, Revision to) {
        return start(
                List.of("rollback", history.release().name(), Integer.toString(to.number())),
                history,
                valuesOf.apply(history.release(), to.number()));
    }

    private BackgroundCommand start(List<String> arguments, ReleaseHistory history, ObjectNode values) {
        List<String> command = new ArrayList<>(arguments);
        command.addAll(List.of("--namespace", requireNonNull(history.release().namespace())));
        // Helm 3 overwrites fields that other managers have set. Server-side apply must be told to do the same.
        if (charts.helmVersion().major() >= SERVER_SIDE_MAJOR
                && history.latest().map(Revision::serverSide).orElse(true)) {
            command.addAll(List.of("--server-side=true", "--force-conflicts"));
        }
        try {
            Program.Started helm = onCluster(command).reading(values.toString()).start();
            started.add(helm);
            return () -> helm.poll()
                    .map(ended -> new BackgroundCommand.Result(ended.succeeded(), HelmErrors.of(ended, values)));
        } catch (IOException e) {
            throw Charts.missing(e);
        }
    }

    /** Its debug output would print the values. */
    private Program helm(List<String> arguments) {
        return Program.of(Stream.concat(Stream.of(program), arguments.stream()).toList())
                .with(variables -> variables.remove("HELM_DEBUG"));
    }

    private Program onCluster(List<String> arguments) {
        Map<String, String> toCluster = toCluster();
        return helm(arguments).with(variables -> {
            variables.keySet().removeIf(name -> name.startsWith("HELM_KUBE") || name.equals("HELM_DRIVER"));
            variables.putAll(toCluster);
        });
    }

    /** The token goes in the environment, and so is neither on the disk nor on a command line. */
    private Map<String, String> toCluster() {
        if (target instanceof HelmTarget.Context context) {
            Map<String, String> variables = new HashMap<>(Map.of("HELM_KUBECONTEXT", context.name()));
            Optional.ofNullable(context.kubeconfig())
                    .ifPresent(file ->
                            variables.put("KUBECONFIG", file.toAbsolutePath().toString()));
            return variables;
        }
        ClusterAccess access = ((HelmTarget.Direct) target).access();
        ClusterAccess.Endpoint endpoint = access.endpoint();
        String config = """
                {"apiVersion": "v1", "kind": "Config", "current-context": "eks",
                 "clusters": [{"name": "eks", "cluster": {"server": %s, "certificate-authority-data": %s}}],
                 "contexts": [{"name": "eks", "context": {"cluster": "eks"}}]}
                """.formatted(
                        Json.MAPPER.writeValueAsString(endpoint.url()),
                        Json.MAPPER.writeValueAsString(endpoint.certificateAuthorityData()));
        Path file = scratch().resolve("kubeconfig");
        AtomicFiles.write(file, out -> out.write(config.getBytes(UTF_8)));
        access.discardToken();
        return Map.of("KUBECONFIG", file.toString(), "HELM_KUBETOKEN", access.token());
    }

    private ScratchFolder scratch() {
        if (scratch == null) {
            scratch = new ScratchFolder();
        }
        return scratch;
    }

    @Override
    public void close() {
        started.forEach(helm -> helm.await(LAST_WAIT));
        if (scratch != null) {
            scratch.close();
        }
    }
}
