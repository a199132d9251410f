package dev.upshift.release;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.release.Change;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changelogs, each at {@code NAME/CHANGELOG.md}. */
record ChangelogFolder(Path folder) {
    private static final String FILE = "CHANGELOG.md";
    private static final int LARGEST = 16 << 20;

    List<Comparison.Notes> notesOn(List<Change> changes) {
        if (!Files.isDirectory(folder)) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    folder + " is not a folder.",
                    "Give --changelogs a folder that contains NAME/" + FILE + " for each component.");
        }
        return changes.stream()
                .filter(change -> change.to() != null)
                .map(this::notesOn)
                .toList();
    }

    private Comparison.Notes notesOn(Change change) {
        // Only the last part of a name counts, which also keeps a name such as ../x inside the folder.
        String name = change.name().replaceFirst(".*[/\\\\]", "");
        Path file = folder.resolve(name).resolve(FILE);
        if (name.matches("\\.*") || !Files.isRegularFile(file)) {
            return without(
                    change, "There is no changelog for " + change.name() + ": " + name + "/" + FILE + " is missing.");
        }
        try {
            if (Files.size(file) > LARGEST) {
                return without(change, "The changelog of " + change.name() + " is over 16 MiB, and was not read.");
            }
            return notesOn(change, new Changelog(name, Files.readString(file).replaceFirst("^\\uFEFF", "")));
        } catch (CharacterCodingException e) {
            return without(change, "The changelog of " + change.name() + " is not UTF-8 text, and was not read.");
        } catch (IOException e) {
            return without(
                    change,
                    "The changelog of " + change.name() + " could not be read: " + IoFailures.describe(e) + ".");
        } catch (StackOverflowError e) {
            // The library's visitors recurse, and have no limit of their own.
            return without(change, "The changelog of " + change.name() + " is nested too deeply to be read.");
        }
    }

    private static Comparison.Notes notesOn(Change change, Changelog changelog) {
        ReleaseVersion from = change.from() == null ? null : changelog.asListed(change.from());
        ReleaseVersion to = changelog.asListed(requireNonNull(change.to()));
        if (from != null && from.isSameAs(to)) {
            return without(
                    change,
                    "Only EKS's build of " + change.name() + " changes. Its upstream version stays " + to + ".");
        }
        return notesOn(change, changelog, from, to);
    }

    private static Comparison.Notes notesOn(
            Change change, Changelog changelog, @Nullable ReleaseVersion from, ReleaseVersion to) {
        List<Changelog.Section> sections = switch (change.type()) {
            case UPGRADED -> changelog.after(requireNonNull(from), to);
            case DOWNGRADED -> changelog.after(to, requireNonNull(from));
            case ADDED, CHANGED, REMOVED -> changelog.of(to).stream().toList();
        };
        Map<String, Set<String>> merged = new TreeMap<>(Categories.ORDER);
        sections.stream()
                .flatMap(section -> section.entries().stream())
                .forEach(entry -> merged.computeIfAbsent(entry.category(), unused -> new LinkedHashSet<>())
                        .add(entry.text()));
        List<String> gaps = Stream.of(from, to)
                .filter(version -> version != null && changelog.of(version).isEmpty())
                .map(version -> "Version " + version + " is missing from the changelog of " + change.name()
                        + ", so these notes may be incomplete.")
                .collect(Collectors.toCollection(ArrayList::new));
        if (merged.isEmpty() && gaps.isEmpty()) {
            gaps.add("The changelog of " + change.name() + " has no entries for these versions.");
        }
        boolean down = change.type() == Change.Type.DOWNGRADED;
        String link = from == null
                ? null
                : changelog.compareLink(down ? to : from, down ? from : to).orElse(null);
        return new Comparison.Notes(
                change,
                link,
                merged.entrySet().stream()
                        .map(category -> new Comparison.Category(category.getKey(), List.copyOf(category.getValue())))
                        .toList(),
                gaps);
    }

    private static Comparison.Notes without(Change change, String why) {
        return new Comparison.Notes(change, null, List.of(), List.of(why));
    }
}
