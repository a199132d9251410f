package dev.upshift.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Argo CD's application controller and repo server, with their Redis, as plain processes. The controller opens its
 * metrics port on every address, so this runs only in a network namespace that has nothing but loopback. For the same
 * reason the ports can be fixed.
 */
public final class ArgoCd implements AutoCloseable {
    private static final String REDIS = "127.0.0.1:26379";

    private final List<Child> children = new ArrayList<>();
    private final Path folder;

    /** The programs of Argo CD, and the helm that its repo server runs. */
    public record Installed(Path argocd, Path redis, Path helm) {
        public static Installed here() {
            Programs programs = Programs.ofThisMachine();
            return new Installed(
                    programs.bin("argocd-cli", "3.4.3").resolve("argocd"),
                    programs.bin("redis-server", "8.8.0").resolve("redis-server"),
                    programs.bin("kubernetes-helm", "3.19.0").resolve("helm"));
        }
    }

    public ArgoCd(ControlPlane plane, Path folder) throws IOException {
        assertThat(NetworkInterface.networkInterfaces())
                .as("the interfaces of a private network namespace")
                .extracting(NetworkInterface::getName)
                .containsExactly("lo");
        this.folder = Files.createDirectories(folder);
        furnish(plane.api());
        Installed programs = Installed.here();
        Map<String, String> environment = environment(programs, plane);
        start(
                "redis",
                programs.redis(),
                environment,
                "--bind 127.0.0.1 --port 26379 --dir",
                folder.toString(),
                "--save",
                "");
        start(
                "argocd-repo-server",
                programs.argocd(),
                environment,
                "--address 127.0.0.1 --port 28081 --metrics-address 127.0.0.1 --metrics-port 28084 --disable-tls --redis",
                REDIS);
        start(
                "argocd-application-controller",
                programs.argocd(),
                environment,
                "--namespace argocd --repo-server 127.0.0.1:28081 --repo-server-plaintext --metrics-port 28082 --app-resync 5 --app-resync-jitter 0 --redis",
                REDIS,
                "--kubeconfig",
                plane.kubeconfig().toString());
    }

    private static void furnish(Api api) {
        api.define("argoproj.io", "v1alpha1", "Application", true);
        api.define("argoproj.io", "v1alpha1", "AppProject", true);
        String labelled = "namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}";
        Stream.of(
                        "apiVersion: v1, kind: Namespace, metadata: {name: argocd}",
                        "apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, " + labelled + "}",
                        "apiVersion: v1, kind: Secret, metadata: {name: argocd-secret, " + labelled
                                + "}, stringData: {server.secretkey: lab}",
                        "apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default, namespace: argocd}, spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}")
                .forEach(object -> api.create(YamlTemplates.object("{" + object + "}")));
    }

    private Map<String, String> environment(Installed programs, ControlPlane plane) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "PATH",
                programs.helm().getParent() + File.pathSeparator + System.getenv("PATH"),
                // The controller then takes its own cluster from the kubeconfig, and never dials
                // kubernetes.default.svc.
                "ARGOCD_FAKE_IN_CLUSTER",
                "true",
                "KUBECONFIG",
                plane.kubeconfig().toString(),
                "ARGOCD_GPG_ENABLED",
                "false",
                // The repo server would otherwise remember a branch's commit for minutes.
                "ARGOCD_RECONCILIATION_TIMEOUT",
                "2s",
                "ARGOCD_PLUGINSOCKFILEPATH",
                folder.resolve("no-plugins").toString(),
                "ARGOCD_ASK_PASS_SOCK",
                folder.resolve("ask.sock").toString()));
        Stream.of("HOME", "TMPDIR", "ARGOCD_SSH_DATA_PATH", "ARGOCD_TLS_DATA_PATH")
                .forEach(name -> environment.put(name, folder.toString()));
        return environment;
    }

    /** The words are split at spaces. What follows them, such as a path, is not. */
    private void start(String name, Path program, Map<String, String> environment, String words, String... more) {
        Path log = folder.resolve(name + ".log");
        children.add(Child.start(
                program,
                Stream.concat(Stream.of(words.split(" ")), Stream.of(more)).toList(),
                log,
                builder -> {
                    builder.redirectOutput(Redirect.appendTo(log.toFile()))
                            .environment()
                            .clear();
                    builder.environment().putAll(environment);
                    builder.environment().put("ARGOCD_BINARY_NAME", name);
                }));
    }

    /** Fails with its log if one of the processes ends first. */
    public void await(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            children.forEach(
                    child -> assertThat(child.isAlive()).as(child::logTail).isTrue());
            return condition.getAsBoolean();
        });
    }

    @Override
    public void close() {
        children.forEach(Child::killWithDescendants);
    }
}
