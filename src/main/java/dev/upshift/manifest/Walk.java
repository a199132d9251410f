package dev.upshift.manifest;

import static java.util.Comparator.comparing;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the files under the paths that the user gave. Links are followed, and nothing is visited twice. */
public final class Walk {
    /** Git's own files, and the modules that Terraform and Terragrunt download, with all their examples. */
    private static final Set<String> NOT_THE_USERS = Set.of(".git", ".terraform", ".terragrunt-cache");

    /** Languages in which people write manifests, so that a reader should hear of these first. */
    private static final Set<String> MAY_HOLD_OBJECTS =
            Set.of(".jsonnet", ".libsonnet", ".cue", ".hcl", ".k", ".pkl", ".dhall", ".nix", ".ts", ".py");

    private final Renderer renderer;
    private final Map<String, Integer> skipped = new TreeMap<>();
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
        visit(typed, path, Input.Origin.NAMED);
    }

    public List<Input> inputs() {
        return inputs;
    }

    /** How many files of each kind were passed over, with the kinds that matter most first. */
    public Map<String, Integer> skipped() {
        Map<String, Integer> ordered = new LinkedHashMap<>();
        skipped.entrySet().stream()
                .sorted(comparing((Map.Entry<String, Integer> kind) -> !MAY_HOLD_OBJECTS.contains(kind.getKey()))
                        .thenComparing(kind -> -kind.getValue()))
                .forEach(kind -> ordered.put(kind.getKey(), kind.getValue()));
        return ordered;
    }

    private static String kindOf(Path file) {
        String name = file.getFileName().toString();
        int dot = name.lastIndexOf('.');
        return dot > 0 ? name.substring(dot).toLowerCase(Locale.ROOT) : "without an extension";
    }

    private void visit(String name, Path path, Input.Origin origin) {
        boolean named = origin == Input.Origin.NAMED;
        FileType type = FileType.of(name);
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            boolean wanted =
                    named || attributes.isDirectory() || (attributes.isRegularFile() && type != FileType.OTHER);
            if (!wanted) {
                skipped.merge(kindOf(path), 1, Integer::sum);
                return;
            }
            if (!isNew(path, attributes)
                    || ((attributes.isDirectory() || type == FileType.ARCHIVE) && isRendered(name, path))) {
                return;
            }
            if (attributes.isDirectory()) {
                descend(name, path);
            } else {
                inputs.add(Input.ofFile(name, path, attributes.size(), origin));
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
            children = listing.filter(
                            child -> !NOT_THE_USERS.contains(child.getFileName().toString()))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        String prefix = name.endsWith("/") ? name : name + "/";
        Map<Boolean, List<Path>> byLink = children.stream().collect(partitioningBy(Files::isSymbolicLink));
        for (boolean links : new boolean[] {false, true}) {
            requireNonNull(byLink.get(links))
                    .forEach(child -> visit(prefix + child.getFileName(), child, Input.Origin.FOUND_IN_FOLDER));
        }
    }
}
