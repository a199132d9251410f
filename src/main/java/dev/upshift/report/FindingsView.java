package dev.upshift.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Unread;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Findings as every format presents them: the verdict, then like findings together, the worst first.
 *
 * @param unread a sentence for each cause
 */
record FindingsView(Verdict verdict, String headline, List<Group> groups, List<String> unread) {

    enum Verdict {
        BLOCKED,
        INCOMPLETE,
        CLEAR
    }

    enum Rank {
        BLOCKER("blocker"),
        WARNING("warning"),
        NOTE("note"),
        KNOWN("known finding"),
        IGNORED("ignored finding");

        private final String noun;

        Rank(String noun) {
            this.noun = noun;
        }

        static Rank of(Finding finding) {
            if (!finding.counts()) {
                return finding.ignored() == null ? KNOWN : IGNORED;
            }
            return switch (finding.severity()) {
                case BLOCKER -> BLOCKER;
                case WARNING -> WARNING;
                case INFO -> NOTE;
            };
        }
    }

    /** The findings of one rule and rank. */
    record Group(Rank rank, String rule, int count, List<Advice> advice) {}

    /** What is to be done, or why it need not be, with the findings that share it. */
    record Advice(String label, String text, List<Item> items) {}

    /** {@code place} is the file and line, or empty. */
    record Item(String place, String text) {
        @Override
        public String toString() {
            return place.isEmpty() ? text : place + ": " + text;
        }
    }

    static FindingsView of(Findings findings) {
        String found = findings.findings().isEmpty() ? "" : " Found " + tally(findings.findings()) + ".";
        String unread = Words.count(findings.unread().size(), "source") + " could not be read";
        Findings.Scanned scanned = findings.scanned();
        String read = scanned == null
                ? ""
                : " Read %s in %s."
                        .formatted(Words.count(scanned.objects(), "object"), Words.count(scanned.files(), "file"));
        Verdict verdict;
        String headline;
        if (!findings.blockers().isEmpty()) {
            verdict = Verdict.BLOCKED;
            headline = "Blocked." + found + (findings.unread().isEmpty() ? "" : " " + unread + ".");
        } else if (!findings.unread().isEmpty()) {
            verdict = Verdict.INCOMPLETE;
            headline = "Incomplete. No blocker was found, but " + unread + "." + found;
        } else {
            verdict = Verdict.CLEAR;
            headline = found.isEmpty() ? "No problems found." : "Nothing blocks." + found;
        }
        return new FindingsView(verdict, headline + read, groupsOf(findings.findings()), causesOf(findings.unread()));
    }

    /** Such as "2 blockers and 1 warning". */
    static String tally(List<Finding> findings) {
        Map<Rank, Long> counts = findings.stream().collect(groupingBy(Rank::of, TreeMap::new, counting()));
        return Words.list(counts.entrySet().stream()
                .map(entry -> Words.count(entry.getValue(), entry.getKey().noun))
                .toList());
    }

    static List<Group> groupsOf(List<Finding> findings) {
        List<Finding> sorted = findings.stream()
                .sorted(comparing(Rank::of).thenComparing(Finding::rule))
                .toList();
        return inOrder(sorted, finding -> List.of(Rank.of(finding), finding.rule()))
                .map(alike -> new Group(Rank.of(alike.get(0)), alike.get(0).rule(), alike.size(), adviceOf(alike)))
                .toList();
    }

    /** Sources that failed for one reason stand together. */
    static List<String> causesOf(List<Unread> unread) {
        return inOrder(unread, FindingsView::cause)
                .map(alike -> alike.stream().map(entry -> place(entry.source())).collect(joining(", ")) + ": "
                        + cause(alike.get(0)))
                .toList();
    }

    private static List<Advice> adviceOf(List<Finding> findings) {
        return inOrder(findings, finding -> advice(finding, List.of()))
                .map(alike -> advice(
                        alike.get(0), alike.stream().map(FindingsView::item).toList()))
                .toList();
    }

    private static Advice advice(Finding finding, List<Item> items) {
        Finding.Ignored ignored = finding.ignored();
        return ignored == null
                ? new Advice("Fix", finding.fix(), items)
                : new Advice("Until " + ignored.expires(), ignored.reason(), items);
    }

    /** The summary, with whichever of its object and hop it does not give itself. */
    private static Item item(Finding finding) {
        ObjectRef object = finding.object();
        KubeVersion hop = finding.hop();
        Source source = finding.source();
        String summary = finding.summary();
        return new Item(
                source == null || source.file() == null ? "" : place(source),
                (finding.clusters().isEmpty() ? "" : "[" + String.join(", ", finding.clusters()) + "] ")
                        + (object == null
                                        || summary.contains(object.name())
                                        || object.name().equals("*")
                                ? ""
                                : object + ": ")
                        + summary
                        + (hop == null || summary.contains(hop.toString()) ? "" : " (at " + hop + ")"));
    }

    private static String cause(Unread unread) {
        String permission = unread.permission();
        boolean toAdd = permission != null && !unread.reason().contains(permission);
        return Words.sentence(unread.reason()) + (toAdd ? " Needs the permission " + permission + "." : "");
    }

    private static String place(Source source) {
        return source.file() == null
                ? source.toString()
                : source.file() + (source.line() == null ? "" : ":" + source.line());
    }

    private static <T> Stream<List<T>> inOrder(List<T> items, Function<T, Object> key) {
        return items.stream().collect(groupingBy(key, LinkedHashMap::new, Collectors.toList())).values().stream();
    }
}
