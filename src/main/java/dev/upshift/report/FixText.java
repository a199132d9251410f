package dev.upshift.report;

import dev.upshift.fix.FixReport;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import java.util.List;

/** What {@code fix} says beside its diff. */
public final class FixText {
    private FixText() {}

    public static String render(FixReport report, TextStyle style) {
        Page page = new Page(style);
        if (!report.edits().isEmpty()) {
            Page list = page.section(report.written() ? "Edited" : "To edit");
            for (FixReport.Edit edit : report.edits()) {
                list.bullet("%s:%d: %s, from %s to %s."
                        .formatted(edit.file(), edit.line(), edit.subject(), edit.from(), edit.to()));
                edit.notes().forEach(note -> list.indented().text(note));
            }
        }
        left(
                page,
                "Left for you to do",
                report.left().stream().filter(FixReport.Left::required).toList());
        left(
                page,
                "Not known to be needed now",
                report.left().stream().filter(left -> !left.required()).toList());
        FindingsText.unread(page, report.unread());
        return page.gap().text(conclusion(report)).toString();
    }

    private static void left(Page page, String heading, List<FixReport.Left> entries) {
        if (entries.isEmpty()) {
            return;
        }
        Page list = page.section(heading);
        for (FixReport.Left left : entries) {
            String place =
                    left.file() == null ? "" : left.file() + (left.line() == null ? "" : ":" + left.line()) + ": ";
            list.bullet(place + left.subject() + ". " + left.reason());
        }
    }

    private static String conclusion(FixReport report) {
        long files =
                report.edits().stream().map(FixReport.Edit::file).distinct().count();
        if (files == 0) {
            return report.left().isEmpty() ? "There is nothing to edit." : "No file was edited.";
        }
        String which = files == 1 ? "1 file" : files + " files";
        return report.written()
                ? "Upshift edited " + which + ". Review the changes, and commit them."
                : "Nothing was written. Add --write to edit " + which + ".";
    }
}
