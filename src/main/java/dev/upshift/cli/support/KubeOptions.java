package dev.upshift.cli.support;

import dev.upshift.app.Connection;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach the API server. */
final class KubeOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Connect to the API server with this kubeconfig, for example through a tunnel.")
    private @Nullable Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The context in the kubeconfig.")
    private @Nullable String context;

    Connection.KubeRoute route() {
        return new Connection.KubeRoute(kubeconfig, context);
    }
}
