package dev.upshift.report.findings;

import dev.upshift.model.LeftBehind;
import dev.upshift.report.layout.Page;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The last lines of a run that leaves something down or changed. */
public final class LeftBehindText {
    private static final String LABEL = "Restore: ";

    private LeftBehindText() {}

    /** Writes nothing if no temporary change is still in place. */
    public static Page write(Page page, @Nullable LeftBehind left) {
        if (left == null) {
            return page;
        }
        list(page, left, true, "Still down because of Upshift:", page.style()::bad);
        list(page, left, false, "Still changed by Upshift:", page.style()::warning);
        return page.code(LABEL.strip(), LABEL.length(), List.of(left.command()));
    }

    private static void list(
            Page page, LeftBehind left, boolean outage, String heading, UnaryOperator<String> emphasis) {
        List<LeftBehind.Change> changes = left.changes().stream()
                .filter(change -> change.outage() == outage)
                .toList();
        if (!changes.isEmpty()) {
            Page body = page.gap().text(heading, emphasis).indented();
            changes.forEach(change -> body.bullet(change.description()));
        }
    }
}
