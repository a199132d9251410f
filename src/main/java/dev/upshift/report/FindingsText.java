package dev.upshift.report;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Unread;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Findings for reading: the verdict, the findings by rule with the worst first, then what could not be read. */
public final class FindingsText {
    private static final int LABEL_COLUMN = 9;

    private FindingsText() {}

    public static String render(Findings findings, TextStyle style) {
        Page page = new Page(style);
        verdict(page, findings);
        list(page, findings.findings());
        unread(page, findings.unread());
        return page.toString();
    }

    private static void verdict(Page page, Findings findings) {
        TextStyle style = page.style();
        String found = findings.findings().isEmpty() ? "" : " Found " + tally(findings.findings()) + ".";
        String unread = Words.count(findings.unread().size(), "source") + " could not be read";
        if (!findings.blockers().isEmpty()) {
            page.text("Blocked." + found + (findings.unread().isEmpty() ? "" : " " + unread + "."), style::bad);
        } else if (!findings.unread().isEmpty()) {
            page.text("Incomplete. No blocker was found, but " + unread + "." + found, style::warning);
        } else {
            page.text(found.isEmpty() ? "No problems found." : "Nothing blocks." + found, style::good);
        }
    }

    /** Such as "2 blockers and 1 warning". */
    static String tally(List<Finding> findings) {
        Map<Rank, Long> counts =
                findings.stream().collect(Collectors.groupingBy(Rank::of, TreeMap::new, Collectors.counting()));
        return Words.list(counts.entrySet().stream()
                .map(entry -> Words.count(entry.getValue(), entry.getKey().noun))
                .toList());
    }

    /** The findings alone. Those of one rule stand together, and a fix that they share is given once. */
    public static void list(Page page, List<Finding> findings) {
        Map<Group, List<Finding>> groups =
                findings.stream().collect(Collectors.groupingBy(Group::of, TreeMap::new, Collectors.toList()));
        groups.forEach((group, members) -> {
            String label = Page.padded(Names.of(group.rank()), LABEL_COLUMN);
            String count = members.size() > 1 ? " (" + members.size() + ")" : "";
            page.gap().labelled(label, group.rank().emphasis(page.style()), group.rule() + count);
            Page body = page.indented(LABEL_COLUMN);
            byAdvice(members).forEach((advice, alike) -> {
                alike.forEach(finding -> body.bullet(describe(finding)));
                if (!advice.text().isBlank()) {
                    body.indented().labelled(advice.label(), page.style()::strong, advice.text());
                }
            });
        });
    }

    private static Map<Advice, List<Finding>> byAdvice(List<Finding> findings) {
        return findings.stream().collect(Collectors.groupingBy(Advice::of, LinkedHashMap::new, Collectors.toList()));
    }

    /** The summary, with whichever of its place, object and hop it does not give itself. */
    private static String describe(Finding finding) {
        StringBuilder text = new StringBuilder();
        Source source = finding.source();
        if (source != null && source.file() != null) {
            text.append(place(source)).append(": ");
        }
        ObjectRef object = finding.object();
        if (object != null && !finding.summary().contains(object.name())) {
            text.append(object).append(": ");
        }
        text.append(finding.summary());
        KubeVersion hop = finding.hop();
        if (hop != null && !finding.summary().contains(hop.toString())) {
            text.append(" (at ").append(hop).append(')');
        }
        return text.toString();
    }

    /** Nothing if all was read. Sources that failed for one reason stand together. */
    public static void unread(Page page, List<Unread> unread) {
        if (unread.isEmpty()) {
            return;
        }
        Page body = page.section("Could not be read, so what they would show is unknown");
        Map<String, List<String>> byCause = unread.stream()
                .collect(Collectors.groupingBy(
                        FindingsText::cause,
                        LinkedHashMap::new,
                        Collectors.mapping(entry -> place(entry.source()), Collectors.toList())));
        byCause.forEach((cause, sources) -> body.bullet(String.join(", ", sources) + ": " + cause));
    }

    private static String cause(Unread unread) {
        String permission = unread.permission();
        boolean toAdd = permission != null && !unread.reason().contains(permission);
        return Words.sentence(unread.reason()) + (toAdd ? " Needs the permission " + permission + "." : "");
    }

    private static String place(Source source) {
        if (source.file() == null) {
            return source.toString();
        }
        return source.file() + (source.line() == null ? "" : ":" + source.line());
    }

    private enum Rank {
        BLOCKER("blocker"),
        WARNING("warning"),
        NOTE("note"),
        IGNORED("ignored finding");

        private final String noun;

        Rank(String noun) {
            this.noun = noun;
        }

        static Rank of(Finding finding) {
            if (finding.ignored() != null) {
                return IGNORED;
            }
            return switch (finding.severity()) {
                case BLOCKER -> BLOCKER;
                case WARNING -> WARNING;
                case INFO -> NOTE;
            };
        }

        UnaryOperator<String> emphasis(TextStyle style) {
            return switch (this) {
                case BLOCKER -> style::bad;
                case WARNING -> style::warning;
                case NOTE -> style::strong;
                case IGNORED -> style::faint;
            };
        }
    }

    private record Group(Rank rank, String rule) implements Comparable<Group> {
        static Group of(Finding finding) {
            return new Group(Rank.of(finding), finding.rule());
        }

        @Override
        public int compareTo(Group other) {
            return Comparator.comparing(Group::rank).thenComparing(Group::rule).compare(this, other);
        }
    }

    private record Advice(String label, String text) {
        static Advice of(Finding finding) {
            Finding.Ignored ignored = finding.ignored();
            return ignored == null
                    ? new Advice("Fix: ", finding.fix())
                    : new Advice("Until " + ignored.expires() + ": ", ignored.reason());
        }
    }
}
