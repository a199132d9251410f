package dev.upshift.kube.client;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.PortException;
import dev.upshift.process.Program;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kubeconfig's credential plugin, such as {@code aws eks get-token}. fabric8's own runner goes through a shell, has
 * no timeout, mixes warnings into the answer and hides failures, so an expired login would look like a missing
 * permission.
 */
final class ExecPlugin implements Credentials {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    /** A person may have to finish a login in a browser, or type a code. */
    private static final Duration LOGIN_TIMEOUT = Duration.ofMinutes(15);

    private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(30);

    private final ExecConfig exec;
    private final Path kubeconfig;
    private final Supplier<JsonNode> cluster;
    private final boolean atTerminal;
    private @Nullable Credential cached;

    private record Credential(
            @Nullable String token,
            @Nullable String certificate,
            @Nullable String key,
            Instant expiresAt) {}

    /**
     * @param cluster what the plugin is told about the cluster, if it asks
     * @param atTerminal whether standard input is a terminal
     */
    ExecPlugin(ExecConfig exec, Path kubeconfig, Supplier<JsonNode> cluster, boolean atTerminal) {
        this.exec = exec;
        this.kubeconfig = kubeconfig;
        this.cluster = cluster;
        this.atTerminal = atTerminal;
    }

    @Override
    public Optional<String> token() {
        return Optional.ofNullable(current().token());
    }

    @Override
    public synchronized void discard() {
        cached = null;
    }

    void addClientCertificateTo(Config config) {
        Credential credential = current();
        if (credential.certificate() != null && credential.key() != null) {
            config.setClientCertData(credential.certificate());
            config.setClientKeyData(credential.key());
        }
    }

    private synchronized Credential current() {
        if (cached == null || Instant.now().plus(EXPIRY_MARGIN).isAfter(cached.expiresAt())) {
            cached = parse(run());
        }
        return cached;
    }

    private String run() {
        boolean interactive = isInteractive();
        Program program = Program.of(command()).with(variables -> {
            if (exec.getEnv() != null) {
                exec.getEnv()
                        .forEach(variable ->
                                variables.put(variable.getName(), Objects.requireNonNullElse(variable.getValue(), "")));
            }
            variables.put("KUBERNETES_EXEC_INFO", request(interactive).toString());
        });
        try {
            Program.Ended ended =
                    interactive ? ask(program) : program.run(atTerminal ? LOGIN_TIMEOUT : TIMEOUT, System.err);
            if (!ended.succeeded()) {
                String said = String.join("\n  ", ended.errors().strip().lines().toList());
                throw failed("ended with exit code " + ended.exit() + (said.isEmpty() ? "." : ": " + said));
            }
            return ended.text();
        } catch (Program.Missing e) {
            throw new UpshiftException(
                    Reason.BAD_KUBECONFIG,
                    (describe("cannot be started. ") + Objects.requireNonNullElse(exec.getInstallHint(), "")).strip(),
                    "Install it, or leave out --kubeconfig and --context so that Upshift signs its own token.",
                    e);
        } catch (IOException e) {
            throw failed("did not return credentials: " + e.getMessage() + ".");
        }
    }

    /** Only one plugin runs at a time, because the clusters of a fleet share the terminal. */
    private static synchronized Program.Ended ask(Program program) throws IOException {
        return program.runInteractively(LOGIN_TIMEOUT);
    }

    private boolean isInteractive() {
        if ("Always".equals(exec.getInteractiveMode()) && !atTerminal) {
            throw new UpshiftException(
                    Reason.BAD_KUBECONFIG,
                    describe("has interactiveMode Always, but standard input is not a terminal."),
                    "Run the command in a terminal, or leave out --kubeconfig and --context so that Upshift signs its own token.");
        }
        return atTerminal && !"Never".equals(exec.getInteractiveMode());
    }

    private List<String> command() {
        String program = Objects.requireNonNullElse(exec.getCommand(), "");
        List<String> command = new ArrayList<>();
        command.add(program.contains("/") ? kubeconfig.resolveSibling(program).toString() : program);
        command.addAll(Objects.requireNonNullElse(exec.getArgs(), List.of()));
        return command;
    }

    private ObjectNode request(boolean interactive) {
        ObjectNode request =
                KubeFields.object().put("apiVersion", exec.getApiVersion()).put("kind", "ExecCredential");
        ObjectNode spec = request.putObject("spec").put("interactive", interactive);
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
            spec.set("cluster", cluster.get());
        }
        return request;
    }

    private Credential parse(String output) {
        try {
            JsonNode status = KubeFields.MAPPER.readTree(output).path("status");
            String expiry = KubeFields.optionalText(status, "expirationTimestamp");
            Credential credential = new Credential(
                    KubeFields.optionalText(status, "token"),
                    KubeFields.optionalText(status, "clientCertificateData"),
                    KubeFields.optionalText(status, "clientKeyData"),
                    expiry == null ? Instant.MAX : Instant.parse(expiry));
            if (credential.token() == null && credential.certificate() == null) {
                throw failed("returned neither a token nor a certificate.");
            }
            return credential;
        } catch (JacksonException | DateTimeParseException e) {
            throw failed("printed something other than an ExecCredential.");
        }
    }

    private PortException failed(String how) {
        return new PortException(
                PortException.Kind.CREDENTIALS_EXPIRED,
                describe(how),
                "Log in again, check that kubectl works with this context, and run the same command again.");
    }

    private String describe(String how) {
        return "The credential plugin '" + exec.getCommand() + "' of " + kubeconfig + " " + how;
    }
}
