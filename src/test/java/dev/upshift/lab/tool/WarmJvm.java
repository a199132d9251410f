package dev.upshift.lab.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.store.Json;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A JVM that runs one command of the packaged tool after another. A new JVM spends most of a short command on loading and
 * compiling classes, and the lab runs more than a hundred commands.
 */
final class WarmJvm {
    private static final String ENDPOINT = "AWS_ENDPOINT_URL";

    /** A process cannot change its environment variables, so each set of them has its own JVM. */
    private static final Map<Map<String, String>, WarmJvm> BY_ENVIRONMENT = new HashMap<>();

    private final Path log;
    private final Process process;
    private final PrintWriter commands;
    private final BufferedReader exitCodes;

    private WarmJvm(Map<String, String> environment) throws IOException {
        Path home = Files.createTempDirectory(Files.createDirectories(PackagedJar.FILE.resolveSibling("lab")), "jvm-");
        log = home.resolve("jvm.log");
        List<String> command = new ArrayList<>(List.of(PackagedJar.JAVA.toString()));
        command.addAll(PackagedJar.javaFlags());
        // The tests' libraries stay off the class path, so that one which the package lacks is missed here too.
        command.addAll(
                List.of("-cp", PackagedJar.FILE + File.pathSeparator + testClasses(), CommandServer.class.getName()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
        PackagedJar.isolate(builder, home, environment);
        process = builder.start();
        commands = new PrintWriter(process.outputWriter(UTF_8), true);
        exitCodes = process.inputReader(UTF_8);
    }

    /** Returns the exit code. */
    static synchronized int run(Tool tool, List<String> arguments, Path out, Path err) throws IOException {
        Map<String, String> environment = new HashMap<>(tool.environment());
        Map<String, String> properties = new HashMap<>();
        properties.put("user.home", tool.folder().toString());
        // Each lab has its own endpoint. The SDK prefers the system property to this variable and to those of
        // single services, so a test that sets one of those must use Tool.runAlone.
        Optional.ofNullable(environment.put(ENDPOINT, "http://127.0.0.1:1"))
                .ifPresent(endpoint -> properties.put("aws.endpointUrl", endpoint));

        WarmJvm idle = BY_ENVIRONMENT.remove(environment);
        WarmJvm jvm = idle == null ? new WarmJvm(environment) : idle;
        int exitCode = jvm.run(new CommandServer.Command(arguments, properties, tool.folder(), out, err));
        BY_ENVIRONMENT.put(environment, jvm);
        return exitCode;
    }

    private int run(CommandServer.Command command) throws IOException {
        // Empty, but there to be shown, if the JVM has failed before it could begin.
        Files.writeString(command.err(), "");
        commands.println(Json.MAPPER.writeValueAsString(command));
        Optional<String> answer = CompletableFuture.supplyAsync(
                        () -> exitCodes.lines().findFirst())
                .completeOnTimeout(Optional.empty(), Tool.LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (answer.isEmpty()) {
            process.destroyForcibly();
            throw new AssertionError("The command %s gave no exit code, after:%n%s%n%s"
                    .formatted(command.arguments(), Files.readString(command.err()), Files.readString(log)));
        }
        return Integer.parseInt(answer.get());
    }

    private static Path testClasses() {
        return Path.of(URI.create(CommandServer.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }
}
