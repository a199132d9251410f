package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the files under the paths that the user gave. Links are followed, and nothing is visited twice. */
public final class Walk {
    private final Renderer renderer;
    private final Set<Object> visited = new HashSet<>();
    private final List<Input> inputs = new ArrayList<>();

    /** Makes manifests of a chart or a kustomization. */
    public interface Renderer {
        Renderer NONE = (name, path) -> Optional.empty();

        /** Returns empty if the path is neither a chart nor a kustomization. */
        Optional<Rendering> render(String name, Path path);
    }

    /** {@code replacesFiles} is true if the files under the path need not be scanned as well. */
    public record Rendering(Input input, boolean replacesFiles) {}

    public Walk(Renderer renderer) {
        this.renderer = renderer;
    }

    public void add(Input input) {
        inputs.add(input);
    }

    public void add(String typed, Path path) {
        if (!Files.exists(path)) {
            throw new UpshiftException(Reason.BAD_FILE, typed + " does not exist.", "Check the path.");
        }
        visit(typed, path, true);
    }

    public List<Input> inputs() {
        return inputs;
    }

    private void visit(String name, Path path, boolean named) {
        FileType type = FileType.of(name);
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            boolean wanted =
                    named || attributes.isDirectory() || (attributes.isRegularFile() && type != FileType.OTHER);
            if (!wanted
                    || !isNew(path, attributes)
                    || ((attributes.isDirectory() || type == FileType.ARCHIVE) && isRendered(name, path))) {
                return;
            }
            if (attributes.isDirectory()) {
                descend(name, path);
            } else {
                inputs.add(Input.ofFile(name, path, attributes.size(), named));
            }
        } catch (IOException e) {
            // A broken link is reported only if its name looks like a manifest's.
            if (named || type != FileType.OTHER || !Files.isSymbolicLink(path)) {
                inputs.add(Input.failing(name, e));
            }
        }
    }

    private boolean isNew(Path path, BasicFileAttributes attributes) throws IOException {
        return visited.add(attributes.fileKey() != null ? attributes.fileKey() : path.toRealPath());
    }

    /** Adds what the path renders to, and says whether that replaces its files. */
    private boolean isRendered(String name, Path path) {
        Optional<Rendering> rendering = renderer.render(name, path);
        rendering.map(Rendering::input).ifPresent(inputs::add);
        return rendering.filter(Rendering::replacesFiles).isPresent();
    }

    /** Links come last, so that a file is reported under its own name where it has one. */
    private void descend(String name, Path folder) throws IOException {
        List<Path> children;
        try (Stream<Path> listing = Files.list(folder)) {
            children = listing.filter(child -> !child.endsWith(".git")).sorted().toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        String prefix = name.endsWith("/") ? name : name + "/";
        Map<Boolean, List<Path>> byLink = children.stream().collect(partitioningBy(Files::isSymbolicLink));
        for (boolean links : new boolean[] {false, true}) {
            requireNonNull(byLink.get(links)).forEach(child -> visit(prefix + child.getFileName(), child, false));
        }
    }
}
