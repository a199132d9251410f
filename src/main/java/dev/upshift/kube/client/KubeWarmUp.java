package dev.upshift.kube.client;

import io.fabric8.kubernetes.client.Config;
import java.util.Optional;

/** Sets up the Kubernetes client, so that Java can archive its classes. It reads no kubeconfig and sends nothing. */
public final class KubeWarmUp {
    private KubeWarmUp() {}

    public static void run() {
        Config config = Config.empty();
        config.setMasterUrl("https://warm-up.invalid");
        ApiConnection connection = ApiConnection.open(config, Optional::empty);
        connection.http().newHttpRequestBuilder().uri(connection.url()).build();
        connection.http().close();
    }
}
