package dev.upshift.model.release;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Inventory;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pinned set of versions.
 *
 * @param unknown parts that could not be read, so that a missing entry says nothing
 */
public record Release(
        @Nullable String name,
        List<Entry> entries,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Part> unknown) {
    public static final String KUBERNETES = "kubernetes";

    /** Pins nothing. */
    public static final Release NOTHING = new Release(null, List.of(), List.of(Part.values()));

    public record Entry(Part part, String name, ReleaseVersion version) {}

    public Release {
        entries = entries.stream()
                .sorted(Comparator.comparing(Entry::part).thenComparing(Entry::name))
                .toList();
    }

    public Release named(@Nullable String other) {
        return new Release(other, entries, unknown);
    }

    public Stream<Entry> all(Part part) {
        return entries.stream().filter(entry -> entry.part() == part);
    }

    public Optional<ReleaseVersion> versionOf(Part part, String entryName) {
        return all(part)
                .filter(entry -> entry.name().equals(entryName))
                .map(Entry::version)
                .findFirst();
    }

    public Optional<KubeVersion> kubernetes() {
        return versionOf(Part.KUBERNETES, KUBERNETES).flatMap(version -> KubeVersion.tryParse(version.text()));
    }

    public static String imageName(AmiType type, String nodegroup) {
        return type + "/" + nodegroup;
    }

    /** The node group's own entry, or else that of its AMI type. */
    public Optional<ReleaseVersion> imageOf(AmiType type, String nodegroup) {
        return versionOf(Part.NODE_IMAGE, imageName(type, nodegroup)).or(() -> versionOf(Part.NODE_IMAGE, type.name()));
    }

    /** By its namespace and name, or else by its name alone. */
    public Optional<ReleaseVersion> appOf(Inventory.HelmRelease app) {
        return versionOf(Part.APP, app.ref().path()).or(() -> versionOf(Part.APP, app.name()));
    }
}
