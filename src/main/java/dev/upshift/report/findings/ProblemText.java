package dev.upshift.report.findings;

import dev.upshift.model.Problem;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;

/** Renders an error for the terminal: what is wrong and why it matters, the findings behind it, and what to do next. */
public final class ProblemText {
    private ProblemText() {}

    public static String render(Problem problem, TextStyle style) {
        Page page = new Page(style).labelled("Error: ", style::bad, problem.message());
        if (!problem.findings().isEmpty()) {
            FindingsText.list(page.indented(), problem.findings());
            page.gap();
        }
        if (!problem.fix().isBlank()) {
            page.labelled(problem.ways().isEmpty() ? "Next:  " : "Next:    ", style::strong, problem.fix());
        }
        problem.ways().forEach(way -> page.code(way.label() + ":", "Restore: ".length(), way.lines()));
        return LeftBehindText.write(page, problem.leftBehind()).toString();
    }
}
