package dev.upshift.app.notify;

import dev.upshift.model.Finding;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Names;
import dev.upshift.model.Problem;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.report.layout.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renders a notification as plain text of a limited length. The details are cut first, so the commands always remain.
 *
 * @param escape is applied to one character at a time, so that no cut falls inside an escape sequence
 */
record NotificationText(UnaryOperator<String> escape) {
    /** Slack advises this limit. */
    private static final int LONGEST = 4000;

    private static final int LONGEST_HEADLINE = 200;
    private static final int LONGEST_PARAGRAPH = 800;
    private static final int LONGEST_DETAIL = 600;
    private static final int MOST_FINDINGS = 5;
    private static final int MOST_CHANGES = 5;
    private static final String CUT = "... (The run's output has the rest.)";

    static String plain(Notification notification) {
        return new NotificationText(UnaryOperator.identity()).render(notification);
    }

    /** Slack reads mentions and links between angle brackets. It asks that only these three characters be escaped. */
    static String forSlack(Notification notification) {
        return new NotificationText(
                        text -> text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
                .render(notification);
    }

    private String render(Notification notification) {
        List<String> lines = new ArrayList<>(List.of(
                fit(TextStyle.clean(headline(notification)), LONGEST_HEADLINE),
                fit(notification.message(), LONGEST_PARAGRAPH)));
        List<String> last = nextSteps(notification).stream()
                .map(line -> fit(line, LONGEST_PARAGRAPH))
                .toList();
        int room = LONGEST
                - CUT.length()
                - Stream.concat(lines.stream(), last.stream())
                        .mapToInt(line -> line.length() + 1)
                        .sum();
        for (String detail : details(notification)) {
            String line = fit(detail, LONGEST_DETAIL);
            room -= line.length() + 1;
            if (room < 0) {
                lines.add(CUT);
                break;
            }
            lines.add(line);
        }
        lines.addAll(last);
        return String.join("\n", lines);
    }

    private static String headline(Notification notification) {
        Scope scope = notification.scope();
        List<String> about = new ArrayList<>();
        Optional.ofNullable(scope.cluster())
                .ifPresent(name ->
                        about.add("cluster " + name + (scope.region() == null ? "" : " (" + scope.region() + ")")));
        Optional.ofNullable(scope.wave()).ifPresent(name -> about.add("wave " + name));
        Optional.ofNullable(scope.campaign()).ifPresent(id -> about.add("campaign " + id));
        String what = switch (notification.event()) {
            case STARTED -> "has started";
            case STAGE_DONE -> "has finished a stage";
            case WAVE_STARTED -> "has started a wave";
            case WAVE_DONE -> "has finished a wave";
            case MANUAL_STEP -> "needs a manual step";
            case UNHEALTHY -> "sees unhealthy applications";
            case RECOVERED -> "sees healthy applications again";
            case PAUSED -> "has paused";
            case FAILED -> "has failed";
            case FINISHED -> "has finished";
            case ABANDONED -> "has abandoned the unfinished work";
        };
        return (scope.sandbox() ? "[sandbox] " : "") + "Upshift " + what
                + (about.isEmpty() ? "" : ": " + String.join(", ", about));
    }

    /** The most urgent first. */
    private static List<String> details(Notification notification) {
        List<String> lines = new ArrayList<>();
        LeftBehind left = notification.leftBehind();
        if (left != null) {
            List<String> changes = left.changes().stream()
                    .sorted(Comparator.comparing(change -> !change.outage()))
                    .map(change -> (change.outage() ? "Still down because of Upshift: " : "Still changed by Upshift: ")
                            + change.description())
                    .toList();
            lines.addAll(some(changes, MOST_CHANGES));
        }
        lines.addAll(summaries(notification.findings()));
        Optional.ofNullable(notification.problem()).ifPresent(problem -> lines.addAll(summaries(problem.findings())));
        for (Notification.ManualStep step : notification.manualSteps()) {
            lines.add(step.title());
            lines.add(step.message());
            step.edit().forEach(line -> lines.add("    " + line));
        }
        notification.clusters().forEach(cluster -> lines.addAll(details(cluster)));
        return lines;
    }

    private static List<String> details(FleetRun.Standing cluster) {
        List<String> lines =
                new ArrayList<>(List.of(cluster.name() + " (" + Names.of(cluster.state()) + "): " + cluster.message()));
        Problem problem = cluster.problem();
        if (problem != null) {
            lines.addAll(summaries(problem.findings()));
            if (!problem.fix().isBlank()) {
                lines.add("Next: " + problem.fix());
            }
        }
        cluster.edits().forEach(line -> lines.add("    " + line));
        return lines;
    }

    private static List<String> summaries(List<Finding> findings) {
        return some(
                findings.stream()
                        .map(finding -> "- " + finding.summary() + " " + finding.fix())
                        .toList(),
                MOST_FINDINGS);
    }

    private static List<String> some(List<String> lines, int most) {
        return lines.size() <= most
                ? lines
                : Stream.concat(lines.stream().limit(most), Stream.of("(And " + (lines.size() - most) + " more.)"))
                        .toList();
    }

    private static List<String> nextSteps(Notification notification) {
        return Stream.of(
                        Optional.ofNullable(notification.problem())
                                .map(Problem::fix)
                                .filter(fix -> !fix.isBlank())
                                .map("Next: "::concat),
                        Optional.ofNullable(notification.nextCommand()).map("Go on: "::concat),
                        Optional.ofNullable(notification.leftBehind())
                                .map(LeftBehind::command)
                                .map("Restore: "::concat))
                .flatMap(Optional::stream)
                .toList();
    }

    private String fit(String text, int longest) {
        String printable = text.lines().map(TextStyle::clean).collect(Collectors.joining("\n"));
        String whole = escape.apply(printable);
        if (whole.length() <= longest) {
            return whole;
        }
        StringBuilder start = new StringBuilder();
        for (int point : printable.codePoints().limit(longest).toArray()) {
            String next = escape.apply(Character.toString(point));
            if (start.length() + next.length() > longest - CUT.length()) {
                break;
            }
            start.append(next);
        }
        return start + CUT;
    }
}
