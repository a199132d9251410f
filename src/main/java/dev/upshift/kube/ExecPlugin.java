package dev.upshift.kube;

import dev.upshift.model.Durations;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.PortException;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kubeconfig's credential plugin, such as {@code aws eks get-token}. fabric8's own runner goes through a shell, has no
 * timeout, mixes warnings into the answer and hides failures, so an expired login would look like a missing right.
 */
final class ExecPlugin implements Credentials {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(30);

    private final ExecConfig exec;
    private final Path kubeconfig;
    private @Nullable Credential cached;

    private record Credential(
            @Nullable String token,
            @Nullable String certificate,
            @Nullable String key,
            Instant expiresAt) {}

    ExecPlugin(ExecConfig exec, Path kubeconfig) {
        this.exec = exec;
        this.kubeconfig = kubeconfig;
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
        Process process = start();
        try {
            CompletableFuture<String> errors = drain(process.getErrorStream());
            String output = drain(process.getInputStream())
                    .thenCombine(process.onExit(), (text, ended) -> text)
                    .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    .join();
            if (process.exitValue() != 0) {
                String said = errors.completeOnTimeout("", 1, TimeUnit.SECONDS).join();
                throw failed("ended with exit code " + process.exitValue() + ": " + said.strip());
            }
            return output;
        } catch (CompletionException e) {
            throw failed("gave no answer within " + Durations.format(TIMEOUT) + ".");
        } finally {
            process.destroyForcibly();
        }
    }

    private Process start() {
        String program = Objects.requireNonNullElse(exec.getCommand(), "");
        List<String> command = new ArrayList<>();
        command.add(program.contains("/") ? kubeconfig.resolveSibling(program).toString() : program);
        command.addAll(Objects.requireNonNullElse(exec.getArgs(), List.of()));
        ProcessBuilder builder = new ProcessBuilder(command);
        if (exec.getEnv() != null) {
            exec.getEnv()
                    .forEach(variable -> builder.environment()
                            .put(variable.getName(), Objects.requireNonNullElse(variable.getValue(), "")));
        }
        ObjectNode info =
                Fields.object().put("apiVersion", exec.getApiVersion()).put("kind", "ExecCredential");
        info.putObject("spec").put("interactive", false);
        builder.environment().put("KUBERNETES_EXEC_INFO", info.toString());
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.BAD_KUBECONFIG,
                    describe("cannot be started."),
                    "Install it, or leave out --kubeconfig and --context so that Upshift signs its own token.",
                    e);
        }
    }

    private static CompletableFuture<String> drain(InputStream stream) {
        Supplier<String> read = () -> {
            try (stream) {
                return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        return CompletableFuture.supplyAsync(read, task -> {
            Thread reader = new Thread(task, "exec-plugin");
            reader.setDaemon(true);
            reader.start();
        });
    }

    private Credential parse(String output) {
        try {
            JsonNode status = Fields.MAPPER.readTree(output).path("status");
            String expiry = Fields.optionalText(status, "expirationTimestamp");
            Credential credential = new Credential(
                    Fields.optionalText(status, "token"),
                    Fields.optionalText(status, "clientCertificateData"),
                    Fields.optionalText(status, "clientKeyData"),
                    expiry == null ? Instant.MAX : Instant.parse(expiry));
            if (credential.token() == null && credential.certificate() == null) {
                throw failed("gave neither a token nor a certificate.");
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
