package dev.upshift.app;

import dev.upshift.manifest.Input;
import dev.upshift.manifest.Walk;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.process.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Renders charts with the user's helm, and kustomizations with their kubectl. Input that fails to render is read
 * unrendered.
 *
 * @param served kinds that charts ask about by {@code .Capabilities}, of which Helm knows none without a cluster
 */
record ChartRenderer(KubeVersion target, List<Path> values, Set<String> served) implements Walk.Renderer {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    /** Some releases of kubectl give their reason as a line of a log. */
    private static final Pattern LOGGED = Pattern.compile("^E\\d{4} .*? err=\"(.*)\"$");

    private static final Pattern NOTICE = Pattern.compile("(?i)(# *|\\S+\\.go:\\d+: *)?warning|level=(warn|info)");

    @Override
    public Optional<Walk.Rendering> render(String name, Path path) {
        // Absolute, so that no folder's name is taken for a flag or a repository.
        String location = path.toAbsolutePath().toString();
        if (Files.isRegularFile(path.resolve("Chart.yaml")) || (Files.isRegularFile(path) && name.endsWith(".tgz"))) {
            List<String> command = new ArrayList<>(List.of(
                    "helm", "template", "release", location, "--include-crds", "--kube-version", target + ".0"));
            served.forEach(kind -> command.add("--api-versions=" + kind));
            values.forEach(file ->
                    command.addAll(List.of("--values", file.toAbsolutePath().toString())));
            return Optional.of(run(name, command, true));
        }
        boolean kustomization = Stream.of("kustomization.yaml", "kustomization.yml", "Kustomization")
                .map(path::resolve)
                .anyMatch(Files::isRegularFile);
        return kustomization
                ? Optional.of(run(name, List.of("kubectl", "kustomize", location), false))
                : Optional.empty();
    }

    private static Walk.Rendering run(String name, List<String> command, boolean replacesFiles) {
        try {
            Program.Ended ended = Program.of(command).run(TIMEOUT);
            if (!ended.succeeded()) {
                return new Walk.Rendering(
                        Input.unrendered(
                                name, command.get(0) + " exited with " + ended.exit() + complaint(ended.errors())),
                        false);
            }
            byte[] manifests = ended.output();
            return new Walk.Rendering(
                    new Input(name.replaceFirst("(?<=.)/$", ""), Input.Origin.RENDERED, () -> manifests),
                    replacesFiles);
        } catch (Program.Missing e) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    name + " cannot be rendered, because " + e.getMessage() + ".",
                    "Install it, or leave out --render.",
                    e);
        } catch (IOException e) {
            return new Walk.Rendering(Input.failing(name, e), false);
        }
    }

    /** One line, since later ones can quote the rendered text, Secrets included. */
    static String complaint(String errors) {
        List<String> lines = errors.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !NOTICE.matcher(line).lookingAt())
                .toList();
        return lines.stream()
                .filter(line -> line.toLowerCase(Locale.ROOT).startsWith("error"))
                .findFirst()
                .or(() -> lines.stream().findFirst())
                .map(line -> ": " + LOGGED.matcher(line).replaceFirst("$1").replace("\\\"", "\""))
                .orElse("");
    }
}
