package dev.upshift.report.findings;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Words;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Prominence;
import dev.upshift.report.layout.TextStyle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Findings as every format presents them: the verdict, then the findings grouped by rule, the most severe first.
 *
 * @param counted the groups that get only one line
 * @param unread a sentence for each cause
 * @param leftOut how many findings are not given in full
 */
public record FindingsView(
        Verdict verdict, String headline, List<Group> groups, List<Count> counted, List<String> unread, int leftOut) {
    /** The most non-blocking findings of one rule that a brief report shows. */
    private static final int MOST_IN_BRIEF = 8;

    private static final int MOST_NOTES_IN_BRIEF = 3;

    /** Marks a line of a fix as a command. */
    private static final String COMMAND_INDENT = "    ";

    enum Verdict {
        BLOCKED,
        INCOMPLETE,
        CLEAR
    }

    public enum Rank {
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
    public record Group(Rank rank, String rule, int count, List<Advice> advice) {
        int shown() {
            return advice.stream().mapToInt(one -> one.items().size()).sum();
        }
    }

    /** The findings of one rule and rank, with only the names of their objects. */
    public record Count(Rank rank, String rule, int count, List<String> names) {}

    /** A fix, or the reason for an ignore, with the findings that share it. The commands are never wrapped. */
    public record Advice(String label, String text, List<String> commands, List<Item> items) {}

    /** {@code place} is the file and line, or empty. */
    public record Item(String place, String text) {
        @Override
        public String toString() {
            return place.isEmpty() ? text : place + ": " + text;
        }
    }

    public static FindingsView of(Findings findings) {
        return of(findings, Detail.FULL);
    }

    public static FindingsView of(Findings findings, Detail detail) {
        String found = findings.findings().isEmpty() ? "" : " Found " + tally(findings.findings()) + ".";
        String unread = Words.count(findings.unread().size(), "source") + " could not be read";
        Findings.Scanned scanned = findings.scanned();
        String read = scanned == null
                ? ""
                : " Read %s in %s."
                                .formatted(
                                        Words.count(scanned.objects(), "object"), Words.count(scanned.files(), "file"))
                        + skipped(scanned.skipped());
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
        List<Finding> chosen =
                findings.findings().stream().filter(detail::includes).toList();
        List<Group> groups = new ArrayList<>();
        List<Count> counted = new ArrayList<>();
        byRule(chosen).forEach(alike -> {
            boolean brief = detail.abbreviates() && !alike.get(0).blocks();
            if (brief && isLowStakes(alike)) {
                counted.add(countOf(alike));
            } else {
                groups.add(groupOf(alike, brief ? MOST_IN_BRIEF : alike.size()));
            }
        });
        int leftOut = findings.findings().size()
                - groups.stream().mapToInt(Group::shown).sum();
        return new FindingsView(verdict, headline + read, groups, counted, causesOf(findings.unread()), leftOut);
    }

    private static String skipped(Map<String, Integer> kinds) {
        int files = kinds.values().stream().mapToInt(Integer::intValue).sum();
        List<String> counts = kinds.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .toList();
        return files == 0
                ? ""
                : " Did not read %s (%s).".formatted(Words.count(files, "other file"), Words.some(counts));
    }

    /** A rule with few notes usually describes the cluster as a whole, such as when its rollback window ends. */
    private static boolean isLowStakes(List<Finding> alike) {
        Finding first = alike.get(0);
        return switch (Rank.of(first)) {
            case BLOCKER, IGNORED -> false;
            case KNOWN -> true;
            case WARNING -> Prominence.of(first) == Prominence.LOW;
            case NOTE -> Prominence.of(first) != Prominence.ORDINARY || alike.size() > MOST_NOTES_IN_BRIEF;
        };
    }

    private static Count countOf(List<Finding> alike) {
        List<String> names = alike.stream()
                .flatMap(finding -> Stream.ofNullable(finding.object()))
                .map(ObjectRef::name)
                .distinct()
                .toList();
        return new Count(Rank.of(alike.get(0)), alike.get(0).rule().text(), alike.size(), names);
    }

    /** Such as "2 blockers and 1 warning". */
    public static String tally(List<Finding> findings) {
        Map<Rank, Long> counts = findings.stream().collect(groupingBy(Rank::of, TreeMap::new, counting()));
        return Words.list(counts.entrySet().stream()
                .map(entry -> Words.count(entry.getValue(), entry.getKey().noun))
                .toList());
    }

    private static Stream<List<Finding>> byRule(List<Finding> findings) {
        List<Finding> sorted = findings.stream()
                .sorted(comparing(Rank::of).thenComparing(Prominence::of).thenComparing(Finding::rule))
                .toList();
        return inOrder(sorted, finding -> List.of(Rank.of(finding), finding.rule()));
    }

    /** Rules give their most important findings first. */
    private static Group groupOf(List<Finding> alike, int most) {
        return new Group(
                Rank.of(alike.get(0)),
                alike.get(0).rule().text(),
                alike.size(),
                adviceOf(alike.stream().limit(most).toList()));
    }

    /** Groups the sources that failed for the same reason. */
    public static List<String> causesOf(List<UnreadableSource> unread) {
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
        if (ignored != null) {
            return new Advice("Until " + ignored.expires(), ignored.reason(), List.of(), items);
        }
        Map<Boolean, List<String>> lines = withCleanNames(finding.fix(), finding)
                .lines()
                .collect(Collectors.partitioningBy(line -> line.startsWith(COMMAND_INDENT)));
        List<String> commands = requireNonNull(lines.get(true)).stream()
                .map(line -> line.substring(COMMAND_INDENT.length()))
                .toList();
        return new Advice("Fix", String.join(" ", requireNonNull(lines.get(false))), commands, items);
    }

    /** The summary, plus the object and the Kubernetes version if the summary does not already name them. */
    private static Item item(Finding finding) {
        ObjectRef object = finding.object();
        KubeVersion version = finding.hop();
        Source source = finding.source();
        String summary = finding.summary();
        String clusters = finding.clusters().isEmpty() ? "" : "[" + String.join(", ", finding.clusters()) + "] ";
        boolean isNamed = object == null
                || summary.contains(object.name())
                || object.name().equals("*");
        String at = version == null || summary.contains(version.toString()) ? "" : " (at " + version + ")";
        return new Item(
                source == null || source.file() == null ? "" : place(source),
                withCleanNames(clusters + (isNamed ? "" : object + ": ") + summary + at, finding));
    }

    /** A finding's text may have several lines, but no name in it may start one. */
    private static String withCleanNames(String text, Finding finding) {
        Stream<String> ofObject = Stream.ofNullable(finding.object())
                .flatMap(object -> Stream.of(object.kind(), object.namespace(), object.name()));
        Stream<String> file = Stream.ofNullable(finding.source()).map(Source::file);
        String cleaned = text;
        for (String name :
                Stream.concat(ofObject, file).filter(Objects::nonNull).toList()) {
            cleaned = cleaned.replace(name, TextStyle.clean(name));
        }
        return cleaned;
    }

    private static String cause(UnreadableSource unread) {
        String permission = unread.permission();
        boolean toAdd = permission != null && !unread.reason().contains(permission);
        return Words.sentence(unread.reason()) + (toAdd ? " Needs the permission " + permission + "." : "");
    }

    private static String place(Source source) {
        return TextStyle.clean(
                source.file() == null
                        ? source.toString()
                        : source.file() + (source.line() == null ? "" : ":" + source.line()));
    }

    private static <T> Stream<List<T>> inOrder(List<T> items, Function<T, Object> key) {
        return items.stream().collect(groupingBy(key, LinkedHashMap::new, Collectors.toList())).values().stream();
    }
}
