package dev.upshift.lab.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** etcd, and on it an API server, a controller manager and a scheduler that can be swapped for another version's. */
public final class ControlPlane implements AutoCloseable {
    private final Programs programs = Programs.ofThisMachine();
    private final Authority authority = new Authority();
    private final List<Child> kubernetes = new ArrayList<>();
    private final ExecutorService swapper = Executors.newSingleThreadExecutor();
    private final Path folder;
    private final Flags flags;
    private final Webhooks webhooks;
    private final Api api;
    private final Child etcd;
    private volatile CompletableFuture<KubeVersion> serving = new CompletableFuture<>();

    /** Starts etcd alone. State and logs go into the folder. */
    public ControlPlane(Path folder) {
        Path etcdProgram = programs.etcd();
        this.folder = folder;
        flags = Flags.onFreePorts(folder);
        webhooks = new Webhooks(authority);
        Authority.Identity admin = authority.issue("CN=lab,O=system:masters");
        api = new Api(endpoint(), authority.tls(admin));
        writeFiles(admin);
        etcd = Child.start(etcdProgram, flags.etcd(), folder.resolve("etcd.log"));
    }

    private void writeFiles(Authority.Identity admin) {
        Authority.Identity server = authority.issue("CN=kube-apiserver", "127.0.0.1");
        try {
            Files.createDirectories(folder);
            Files.writeString(folder.resolve("ca.crt"), authority.pem());
            Files.writeString(folder.resolve("audit-policy"), """
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, userGroups: [upshift-read]}]
""");
            Files.writeString(folder.resolve("server.crt"), server.certificatePem());
            Files.writeString(folder.resolve("server.key"), server.keyPem());
            Files.writeString(folder.resolve("server.pub"), server.publicKeyPem());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        KubeconfigFile.write(kubeconfig(), KubeconfigFile.cluster(endpoint(), authority), KubeconfigFile.user(admin));
        KubeconfigFile.write(
                folder.resolve("token-webhook"),
                KubeconfigFile.cluster(webhooks.url(Webhooks.TOKEN_REVIEW), authority),
                YamlTemplates.object("{}"));
    }

    /** Begins to replace whatever runs with this version, and returns at once. */
    public void run(KubeVersion version) {
        Path bin = programs.kubernetes(version);
        serving = CompletableFuture.supplyAsync(
                () -> {
                    swap(bin);
                    return version;
                },
                swapper);
    }

    /** Without controllers, objects stay just as they are written. */
    public void runApiServerAlone(KubeVersion version) {
        startApiServer(programs.kubernetes(version));
    }

    /** The audit events of the calls that Upshift's identities have made. */
    public List<JsonNode> callsOfUpshift() {
        try (Stream<String> lines = Files.lines(folder.resolve("audit.log"))) {
            return lines.map(Json.MAPPER::readTree).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void startApiServer(Path bin) {
        Child server = start(bin, "kube-apiserver", flags.apiServer());
        Await.until(server::logTail, Await.LIMIT, () -> !server.isAlive() || isReady());
        assertThat(server.isAlive()).as(server::logTail).isTrue();
    }

    private void swap(Path bin) {
        stopKubernetes();
        startApiServer(bin);
        start(bin, "kube-controller-manager", flags.controllerManager());
        start(bin, "kube-scheduler", flags.scheduler());
    }

    private Child start(Path bin, String program, List<String> arguments) {
        Child child = Child.start(bin.resolve(program), arguments, folder.resolve(program + ".log"));
        kubernetes.add(child);
        return child;
    }

    private boolean isReady() {
        try {
            return api.send("GET", "/readyz", null).status() == 200;
        } catch (Api.Away e) {
            return false;
        }
    }

    /** Empty during a swap. Throws if the swap failed. */
    public Optional<KubeVersion> serving() {
        return Optional.ofNullable(serving.getNow(null));
    }

    public URI endpoint() {
        return flags.endpoint();
    }

    public Authority authority() {
        return authority;
    }

    /** An administrator's, with a client certificate. */
    public Path kubeconfig() {
        return folder.resolve("admin");
    }

    public Api api() {
        return api;
    }

    public Rbac rbac() {
        return new Rbac(api);
    }

    public Webhooks webhooks() {
        return webhooks;
    }

    private void stopKubernetes() {
        kubernetes.forEach(Child::close);
        kubernetes.clear();
    }

    @Override
    public void close() {
        CompletableFuture.runAsync(this::stopKubernetes, swapper).join();
        swapper.shutdown();
        etcd.close();
        webhooks.close();
    }
}
