package dev.upshift.release;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.release.Change;
import dev.upshift.model.release.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the points that an operator must know about a set of changes, from the changes themselves, the catalog and
 * their changelogs.
 */
record Callouts(Catalog catalog) {
    private static final Set<String> NODE_SYSTEMS = Set.of("flatcar", "os-tooling", "containerlinux");
    private static final Map<Comparison.Topic, Pattern> WORDS = Map.of(
            Comparison.Topic.ROLLS_NODES,
            Pattern.compile(
                    "(?i)\\b(roll(s|ed|ing)?|recreat(es?|ed)|recycl(es?|ed))\\b(?! ?back)[^.\\n]{0,40}\\b(nodes?|workers|machines)\\b"
                            + "|\\b(nodes?|workers|machines)\\b[^.\\n]{0,40}\\b(roll(s|ed|ing)?|recreated|replaced|recycled)\\b(?! ?back)"),
            Comparison.Topic.BREAKING,
            Pattern.compile("(?i)(?<!non-|no |not )\\bbreaking\\b"),
            Comparison.Topic.IAM,
            Pattern.compile("\\bIAM\\b"));

    List<Comparison.Callout> of(List<Change> changes, List<Comparison.Notes> notes) {
        return Stream.concat(changes.stream().flatMap(this::of), notes.stream().flatMap(Callouts::quotedFrom))
                .distinct()
                .sorted(Comparator.comparing(Comparison.Callout::topic))
                .toList();
    }

    private Stream<Comparison.Callout> of(Change change) {
        List<Comparison.Callout> found = new ArrayList<>();
        BiConsumer<Comparison.Topic, String> say =
                (topic, text) -> found.add(new Comparison.Callout(topic, change.name(), text, false));
        boolean onNodes = change.part() == Part.KUBERNETES
                || change.part() == Part.NODE_IMAGE
                || NODE_SYSTEMS.contains(change.name());
        if (change.from() == null || change.to() == null) {
            return Stream.empty();
        }
        if (onNodes) {
            say.accept(
                    Comparison.Topic.ROLLS_NODES,
                    "Nodes are replaced to go from " + change.from() + " to " + change.to() + ".");
        }
        if (change.type() == Change.Type.DOWNGRADED) {
            say.accept(
                    Comparison.Topic.BREAKING, "It is downgraded from " + change.from() + " to " + change.to() + ".");
        }
        Version from = change.from().asVersion().orElse(null);
        Version to = change.to().asVersion().orElse(null);
        if (from != null && to != null) {
            if (change.part() == Part.KUBERNETES) {
                from.asKubeVersion().upgradesTo(to.asKubeVersion()).stream()
                        .flatMap(this::breaksAt)
                        .forEach(text -> say.accept(Comparison.Topic.BREAKING, text));
            } else if (!onNodes && to.major() > from.major()) {
                say.accept(Comparison.Topic.BREAKING, "It has a new major version, " + to + ".");
            }
            catalog.controllers()
                    .named(change.name())
                    .ifPresent(controller ->
                            controller.crossed(from, to).forEach((minor, entry) -> ofMinor(change, minor, entry, say)));
        }
        return found.stream();
    }

    private static void ofMinor(
            Change change, Version version, ControllerReleases.Minor minor, BiConsumer<Comparison.Topic, String> say) {
        // A third-party app with the same name may use its own version numbers.
        String release = (change.part() == Part.CONTROLLER ? "Release " : "Upstream release ") + version;
        if (minor.replacesNodes() != null) {
            say.accept(Comparison.Topic.ROLLS_NODES, release + " may replace all its nodes. " + minor.replacesNodes());
        }
        if (!minor.iam().isEmpty()) {
            say.accept(Comparison.Topic.IAM, release + " needs " + String.join(", ", minor.iam()) + ".");
        }
        minor.notes().forEach(note -> say.accept(Comparison.Topic.CATALOG, release + ": " + note.text()));
    }

    private Stream<String> breaksAt(KubeVersion version) {
        Stream<String> removals = new TreeMap<>(catalog.apis().removals())
                .entrySet().stream().flatMap(api -> {
                    List<String> kinds = api.getValue().entrySet().stream()
                            .filter(kind -> kind.getValue().removedIn().equals(version))
                            .map(Map.Entry::getKey)
                            .sorted()
                            .toList();
                    return kinds.isEmpty()
                            ? Stream.empty()
                            : Stream.of(version + " no longer serves " + api.getKey() + " for "
                                    + String.join(", ", kinds) + ".");
                });
        Stream<String> others = catalog.breakingChanges().changes().values().stream()
                .filter(change -> version.equals(change.from()))
                .map(change -> version + " affects any object that " + change.what() + ". " + change.why())
                .sorted();
        return Stream.concat(removals, others);
    }

    private static Stream<Comparison.Callout> quotedFrom(Comparison.Notes notes) {
        if (notes.change().type() != Change.Type.UPGRADED) {
            return Stream.empty();
        }
        return notes.categories().stream()
                .flatMap(category -> category.entries().stream()
                        .flatMap(entry -> topicsOf(category.name(), entry).stream()
                                .map(topic -> new Comparison.Callout(
                                        topic, notes.change().name(), entry, true))));
    }

    /** An urgent note is the first thing on the page, so it is not repeated under another topic. */
    private static List<Comparison.Topic> topicsOf(String category, String entry) {
        if (category.equals(Categories.URGENT)
                || Categories.ACTION_REQUIRED.matcher(entry).find()) {
            return List.of(Comparison.Topic.URGENT);
        }
        return WORDS.entrySet().stream()
                .filter(words -> words.getValue().matcher(entry).find()
                        || (words.getKey() == Comparison.Topic.BREAKING && category.equals(Categories.BREAKING)))
                .map(Map.Entry::getKey)
                .toList();
    }
}
