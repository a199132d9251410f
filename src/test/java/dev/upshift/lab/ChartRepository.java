package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.upshift.lab.cluster.Child;
import dev.upshift.lab.cluster.LabFleet;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tests' own charts, packaged by a real helm and served from a loopback port. */
public final class ChartRepository implements AutoCloseable {
    private static final Path SOURCES = Path.of("src/test/resources/charts");

    private final Path folder;
    private final Path helm;
    private final Path kubeconfig;
    private final HttpServer server;

    public ChartRepository(Path folder, Path helm, Path kubeconfig) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.helm = helm;
        this.kubeconfig = kubeconfig;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] file = Files.readAllBytes(folder.resolve(
                        Path.of(exchange.getRequestURI().getPath()).getFileName()));
                exchange.sendResponseHeaders(200, file.length);
                exchange.getResponseBody().write(file);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Gives the package's path. */
    public String publish(String chart, String version, String appVersion) throws IOException {
        Path copy = folder.resolve("source-" + version).resolve(chart);
        try (Stream<Path> files = Files.walk(SOURCES.resolve(chart))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = copy.resolve(SOURCES.resolve(chart).relativize(file));
                Files.createDirectories(target.getParent());
                Files.writeString(
                        target,
                        Files.readString(file)
                                .replace("CHART_VERSION", version)
                                .replace("APP_VERSION", appVersion)
                                .replace("NEVER_READY", LabFleet.NEEDS_FARGATE));
            }
        }
        helm("package", copy.toString());
        return folder.resolve(chart + "-" + version + ".tgz").toString();
    }

    void index() throws IOException {
        helm("repo", "index", ".");
    }

    /** The flag for a post-renderer that runs this sed script. Helm 3 takes a program, and Helm 4 a plugin. */
    public String postRenderer(String name, String script) throws IOException {
        Path plugin = Files.createDirectories(
                folder.resolve(".local/share/helm/plugins").resolve(name));
        Path program =
                Files.writeString(folder.resolve(name + ".sh"), "#!/bin/sh\nexec /bin/sed -e '" + script + "'\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        if (helm("version", "--short").startsWith("v3")) {
            return "--post-renderer=" + program;
        }
        Files.writeString(
                plugin.resolve("plugin.yaml"),
                "{apiVersion: v1, type: postrenderer/v1, name: %s, version: 1.0.0, runtime: subprocess, runtimeConfig: {platformCommand: [{command: '%s'}]}}"
                        .formatted(name, program));
        return "--post-renderer=" + name;
    }

    /** As the cluster's administrator. */
    public String helm(String... arguments) throws IOException {
        Path out = Files.createTempFile(folder, "helm", ".out");
        try (Child child = Child.start(helm, List.of(arguments), folder.resolve("helm.log"), builder -> {
            builder.directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .environment()
                    .clear();
            builder.environment().putAll(Map.of("HOME", folder.toString(), "KUBECONFIG", kubeconfig.toString()));
        })) {
            assertThat(child.awaitExit(Duration.ofMinutes(1)))
                    .as(child::logTail)
                    .isZero();
        }
        return Files.readString(out);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
