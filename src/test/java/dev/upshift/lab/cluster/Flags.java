package dev.upshift.lab.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The command lines of the control plane's programs. Every address is on loopback. */
record Flags(Path folder, int apiPort, int etcdPort, int peerPort) {
    private static final int FIRST_PORT = 20_000;
    private static final int LAST_PORT = 32_000;
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(new Random().nextInt(LAST_PORT - FIRST_PORT));

    static Flags onFreePorts(Path folder) {
        return new Flags(folder, freePort(), freePort(), freePort());
    }

    /** Below the ephemeral range, so that no outgoing connection takes the API server's port during a swap. */
    static int freePort() {
        while (true) {
            int port = FIRST_PORT + NEXT_PORT.getAndIncrement() % (LAST_PORT - FIRST_PORT);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // The next one may be free.
            }
        }
    }

    URI endpoint() {
        return URI.create("https://127.0.0.1:" + apiPort);
    }

    List<String> etcd() {
        String clients = "http://127.0.0.1:" + etcdPort;
        String peers = "http://127.0.0.1:" + peerPort;
        return List.of(
                "--name=lab",
                "--data-dir=" + folder.resolve("etcd"),
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=lab=" + peers,
                "--heartbeat-interval=100",
                "--election-timeout=500",
                "--unsafe-no-fsync");
    }

    List<String> apiServer() {
        return List.of(
                "--etcd-servers=http://127.0.0.1:" + etcdPort,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + apiPort,
                "--endpoint-reconciler-type=none",
                "--cert-dir=" + folder,
                "--tls-cert-file=" + folder.resolve("server.crt"),
                "--tls-private-key-file=" + folder.resolve("server.key"),
                "--client-ca-file=" + folder.resolve("ca.crt"),
                "--authentication-token-webhook-config-file=" + folder.resolve("token-webhook"),
                "--authentication-token-webhook-version=v1",
                // Short, so that a test can see a token expire.
                "--authentication-token-webhook-cache-ttl=1s",
                "--authorization-mode=RBAC",
                "--audit-policy-file=" + folder.resolve("audit-policy"),
                "--audit-log-path=" + folder.resolve("audit.log"),
                "--service-account-issuer=" + endpoint(),
                "--service-account-key-file=" + folder.resolve("server.pub"),
                "--service-account-signing-key-file=" + folder.resolve("server.key"),
                "--service-cluster-ip-range=10.96.0.0/16",
                "--allow-privileged=true",
                "--enable-priority-and-fairness=false",
                // With all history kept and read from etcd itself, a watch can go on across a swap.
                "--watch-cache=false",
                "--etcd-compaction-interval=0");
    }

    List<String> controllerManager() {
        return client(
                "--controllers=deployment,replicaset,daemonset,statefulset,job,disruption,endpointslice,"
                        + "serviceaccount,nodelifecycle,podgc,garbagecollector,persistentvolume-binder",
                // The lab's kubelets send no heartbeats.
                "--node-monitor-grace-period=1h",
                // Streamed lists need a newer etcd.
                "--feature-gates=WatchListClient=false",
                "--flex-volume-plugin-dir=" + folder.resolve("flex"),
                "--kube-api-qps=200",
                "--kube-api-burst=400");
    }

    List<String> scheduler() {
        return client();
    }

    private List<String> client(String... more) {
        return Stream.concat(
                        Stream.of(
                                "--kubeconfig=" + folder.resolve("admin"),
                                "--leader-elect=false",
                                "--bind-address=127.0.0.1",
                                "--secure-port=0"),
                        Stream.of(more))
                .toList();
    }
}
