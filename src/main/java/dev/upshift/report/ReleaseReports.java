package dev.upshift.report;

import dev.upshift.model.Names;
import dev.upshift.model.Words;
import dev.upshift.model.release.Change;
import dev.upshift.model.release.Part;
import dev.upshift.release.Comparison;
import dev.upshift.release.EntryText;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.layout.Markdown;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** A comparison of two releases: as a table, or as release notes. */
public final class ReleaseReports {
    private ReleaseReports() {}

    public static String text(Comparison comparison, TextStyle style) {
        Page page = new Page(style).text(summary(comparison));
        byTopic(comparison).forEach((topic, callouts) -> {
            Page body = page.section(titleOf(topic));
            callouts.forEach(callout -> body.bullet(callout.name() + ": " + callout.text()));
        });
        for (Part.Section section : Part.Section.values()) {
            Table table = new Table("NAME", "FROM", "TO", "CHANGE");
            changesIn(section, comparison)
                    .forEach(change -> table.row(
                            change.name(),
                            Objects.toString(change.from(), "-"),
                            Objects.toString(change.to(), "-"),
                            Names.of(change.type())));
            page.section(titleOf(section), table);
        }
        FindingsText.unread(page, comparison.unread());
        return page.toString();
    }

    public static String markdown(Comparison comparison) {
        return body(new Markdown().heading(1, title(comparison)), comparison).toString();
    }

    /** Whatever HTML a changelog holds is shown as text, and its links can run nothing. */
    public static String html(Comparison comparison) {
        Node notes = Parser.builder()
                .build()
                .parse(body(new Markdown(), comparison).toString().replace(Markdown.SPLIT, ""));
        return HtmlReports.ofProse(
                title(comparison),
                HtmlRenderer.builder()
                        .escapeHtml(true)
                        .sanitizeUrls(true)
                        .build()
                        .render(notes));
    }

    private static Markdown body(Markdown page, Comparison comparison) {
        page.text(summary(comparison));
        if (!comparison.mustKnow().isEmpty()) {
            page.heading(2, "Before you upgrade");
        }
        byTopic(comparison)
                .forEach((topic, callouts) -> page.heading(3, titleOf(topic))
                        .markedBullets(
                                callouts.stream().map(ReleaseReports::bulletOf).toList()));
        for (Part.Section section : Part.Section.values()) {
            List<Change> changes = changesIn(section, comparison);
            if (!changes.isEmpty()) {
                page.heading(2, titleOf(section))
                        .bullets(changes.stream()
                                .map(change -> change
                                        + (change.type() == Change.Type.UPGRADED
                                                ? ""
                                                : " (" + Names.of(change.type()) + ")"))
                                .toList());
            }
            comparison.notes().stream()
                    .filter(notes -> notes.change().section() == section)
                    .forEach(notes -> write(page, notes));
        }
        if (!comparison.unread().isEmpty()) {
            page.heading(2, FindingsText.UNREAD_HEADING).bullets(FindingsView.causesOf(comparison.unread()));
        }
        return page;
    }

    /** An urgent note is quoted whole. Of any other entry, the first paragraph is enough to find it below. */
    private static String bulletOf(Comparison.Callout callout) {
        String name = "**" + Markdown.escape(callout.name()) + ":** ";
        if (!callout.quoted()) {
            return name + Markdown.escape(callout.text());
        }
        return EntryText.quoted(name, callout.text(), callout.topic() == Comparison.Topic.URGENT);
    }

    private static void write(Markdown page, Comparison.Notes notes) {
        Change change = notes.change();
        page.heading(
                3,
                change.name(),
                (change.from() == null ? "" : change.from() + "...") + change.to(),
                notes.compareUrl());
        notes.gaps().forEach(page::text);
        if (change.type() == Change.Type.DOWNGRADED && !notes.categories().isEmpty()) {
            page.text("This is a downgrade, so it undoes what follows.");
        }
        notes.categories().forEach(category -> page.heading(4, category.name()).markedBullets(category.entries()));
    }

    private static String title(Comparison comparison) {
        return "Release notes: " + comparison.to();
    }

    private static String summary(Comparison comparison) {
        Map<Change.Type, Long> counts = comparison.changes().stream()
                .collect(Collectors.groupingBy(Change::type, TreeMap::new, Collectors.counting()));
        String tally = Words.list(counts.entrySet().stream()
                .map(count -> count.getValue() + " " + Names.of(count.getKey()))
                .toList());
        return "From " + comparison.from() + " to " + comparison.to() + ": " + (counts.isEmpty() ? "no changes" : tally)
                + ".";
    }

    private static List<Change> changesIn(Part.Section section, Comparison comparison) {
        return comparison.changes().stream()
                .filter(change -> change.section() == section)
                .toList();
    }

    private static Map<Comparison.Topic, List<Comparison.Callout>> byTopic(Comparison comparison) {
        return comparison.mustKnow().stream()
                .collect(Collectors.groupingBy(Comparison.Callout::topic, TreeMap::new, Collectors.toList()));
    }

    private static String titleOf(Part.Section section) {
        return section == Part.Section.APPS ? "Apps" : "Components";
    }

    private static String titleOf(Comparison.Topic topic) {
        return switch (topic) {
            case URGENT -> "Urgent upgrade notes";
            case ROLLS_NODES -> "Changes that replace nodes";
            case BREAKING -> "Breaking changes";
            case IAM -> "IAM";
            case CATALOG -> "Upgrade notes";
        };
    }
}
