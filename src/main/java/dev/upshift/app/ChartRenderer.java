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
import java.util.stream.Stream;

/**
 * Renders charts with the user's helm, and kustomizations with their kubectl. Input that fails to render is read
 * unrendered.
 */
record ChartRenderer(KubeVersion target, List<Path> values) implements Walk.Renderer {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @Override
    public Optional<Walk.Rendering> render(String name, Path path) {
        // Absolute, so that no folder's name is taken for a flag or a repository.
        String location = path.toAbsolutePath().toString();
        if (Files.isRegularFile(path.resolve("Chart.yaml")) || (Files.isRegularFile(path) && name.endsWith(".tgz"))) {
            List<String> command = new ArrayList<>(List.of(
                    "helm", "template", "release", location, "--include-crds", "--kube-version", target + ".0"));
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
                // Later lines can quote the rendered text, Secrets included.
                String complaint = ended.errors()
                        .lines()
                        .filter(line -> line.toLowerCase(Locale.ROOT).startsWith("error"))
                        .findFirst()
                        .map(": "::concat)
                        .orElse("");
                throw new IOException(command.get(0) + " exited with " + ended.exit() + complaint);
            }
            byte[] manifests = ended.output();
            return new Walk.Rendering(
                    new Input(name.replaceFirst("(?<=.)/$", ""), true, true, () -> manifests), replacesFiles);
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
}
