package dev.upshift.catalog;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.model.Names;
import dev.upshift.model.RuleId;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import dev.upshift.store.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The explanations of all rules, in the order of the manual: why each matters, and how to fix its findings. */
public record RuleBook(List<Entry> rules) {
    public record Entry(String id, String subject, String why, String fix) {}

    public static RuleBook of(Catalog catalog) {
        List<Entry> rules = new ArrayList<>();
        Explained.all(Explained.class).forEach(rule -> rules.addAll(rule.explanations()));
        Json.objectIn(Bundled.text("rules.yaml"))
                .orElseThrow()
                .forEachEntry((subject, group) -> group.forEachEntry((id, text) -> rules.add(new Entry(
                        id,
                        subject,
                        text.path("why").asString(),
                        text.path("fix").asString()))));
        catalog.breakingChanges()
                .changes()
                .forEach((kind, change) -> rules.add(Subject.OTHER_CHANGES.rule(
                        new RuleId(Names.of(kind)),
                        "The object " + change.what() + ". " + change.why(),
                        change.fix())));
        rules.sort(Comparator.comparing((Entry rule) -> Subject.titled(rule.subject()))
                .thenComparing(Entry::id));
        return new RuleBook(List.copyOf(rules));
    }

    public Optional<Entry> find(String id) {
        return rules.stream().filter(rule -> rule.id().equals(id)).findFirst();
    }

    public Entry require(String id) {
        return find(id).orElseThrow(() -> UpshiftException.usage(
                "There is no rule '" + id + "'.",
                Spelling.nearest(id, rules.stream().map(Entry::id).toList())
                                .map(near -> "Did you mean " + near + "? ")
                                .orElse("")
                        + "'upshift explain' lists them all."));
    }

    public Map<String, List<Entry>> bySubject() {
        return rules.stream().collect(groupingBy(Entry::subject, LinkedHashMap::new, Collectors.toList()));
    }
}
