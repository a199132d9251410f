package dev.upshift.report;

import dev.upshift.model.Durations;
import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Names;
import dev.upshift.model.Problem;
import dev.upshift.model.Words;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.fleet.FleetStatus;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.findings.LeftBehindText;
import dev.upshift.report.findings.ProblemText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanView;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders a fleet's status, a campaign, and the result of a fleet run. */
public final class FleetReports {
    private static final String NONE = "-";
    private static final List<String> STATUS_HEADINGS =
            List.of("CLUSTER", "WAVE", "VERSION", "SKEW", "SUPPORT", "$/MONTH", "ROLLBACK", "AMI AGE");

    private FleetReports() {}

    record Overview(List<PlanView.Fact> facts, List<PlanView.Grid> grids) {}

    public static String text(FleetStatus status, TextStyle style) {
        Table table = new Table(STATUS_HEADINGS.toArray(String[]::new)).alignRight(3, 5);
        status.clusters().forEach(row -> table.row(cellsOf(row).toArray()));
        Page page = new Page(style).table(table).gap();
        totalsOf(status.totals()).forEach(fact -> page.field(fact.label(), "Extended support  ".length(), fact.text()));
        FindingsText.unread(page, status.unread());
        List<String> unknown = status.clusters().stream()
                .filter(row -> row.version() != null && Boolean.TRUE.equals(row.changesUnknown()))
                .map(FleetStatus.Row::name)
                .toList();
        if (!unknown.isEmpty()) {
            page.gap()
                    .text("Temporary changes were not read for " + Words.some(unknown)
                            + ". Reading them requires --kubelets and access to the API server.");
        }
        for (FleetStatus.Row row : status.clusters()) {
            if (row.leftBehind() != null) {
                LeftBehindText.write(page.section(row.name()), row.leftBehind());
            }
        }
        return page.toString();
    }

    public static String html(FleetStatus status) {
        List<PlanView.Grid> grids = new ArrayList<>(List.of(new PlanView.Grid(
                "Clusters",
                STATUS_HEADINGS,
                status.clusters().stream().map(FleetReports::cellsOf).toList())));
        List<List<String>> left = status.clusters().stream()
                .flatMap(row -> Stream.ofNullable(row.leftBehind())
                        .map(known -> List.of(
                                row.name(),
                                known.changes().stream()
                                        .map(LeftBehind.Change::description)
                                        .collect(Collectors.joining(" ")),
                                known.command())))
                .toList();
        if (!left.isEmpty()) {
            grids.add(new PlanView.Grid(
                    "Still down or changed because of Upshift", List.of("CLUSTER", "CHANGES", "RESTORE"), left));
        }
        if (!status.unread().isEmpty()) {
            grids.add(new PlanView.Grid(
                    FindingsText.UNREAD_HEADING,
                    List.of("SOURCE AND CAUSE"),
                    FindingsView.causesOf(status.unread()).stream()
                            .map(List::of)
                            .toList()));
        }
        return HtmlReports.ofOverview("Fleet status", new Overview(totalsOf(status.totals()), grids));
    }

    public static String text(Campaign campaign, String digest, TextStyle style) {
        Table table = new Table("WAVE", "SOAK", "CLUSTER", "FROM", "STEPS", "WARNINGS", "PLAN").alignRight(4, 5);
        for (Fleet.Wave wave : campaign.fleet().waves()) {
            for (Fleet.Member member : wave.clusters()) {
                Campaign.Planned planned = campaign.of(member);
                String plan = Objects.requireNonNullElse(
                        planned.file(), planned.problem() == null ? "none needed" : "none could be made");
                String soak = wave.soak().isZero() ? NONE : Durations.format(wave.soak());
                String from = Objects.toString(planned.from(), NONE);
                String unread =
                        planned.unread() == 0 ? "" : " (" + Words.count(planned.unread(), "unreadable source") + ")";
                table.row(wave.name(), soak, member.name(), from, planned.steps(), planned.warnings(), plan + unread);
            }
        }
        Page page = new Page(style);
        page.section("Campaign to " + campaign.to())
                .text("Digest " + digest)
                .gap()
                .table(table);
        return page
                + campaign.fleet().members().stream()
                        .map(member ->
                                problem(member.name(), campaign.of(member).problem(), style))
                        .collect(Collectors.joining());
    }

    /** @param resume the command that continues the run, if it has not reached its end */
    public static String text(FleetRun run, @Nullable String resume, TextStyle style) {
        Table table = new Table("WAVE", "CLUSTER", "STATE", "");
        run.clusters()
                .forEach(standing -> table.row(
                        standing.wave(),
                        standing.name(),
                        Names.of(standing.state()) + markOf(standing.leftBehind()),
                        standing.problem() == null ? standing.message() : ""));
        Page page = new Page(style).table(table);
        run.clusters().stream()
                .filter(standing -> !standing.edits().isEmpty())
                .forEach(standing ->
                        page.section("Manual steps for " + standing.name()).code("", 0, standing.edits()));
        String problems = run.clusters().stream()
                .map(standing -> problem(standing.name(), standing.problem(), style))
                .collect(Collectors.joining());
        String ofTheRun = run.problem() == null ? "" : "\n" + ProblemText.render(run.problem(), style);
        return page + problems + ofTheRun + "\n" + lastLines(run, resume, style);
    }

    private static Page lastLines(FleetRun run, @Nullable String resume, TextStyle style) {
        Page page = new Page(style).text(run.message(), run.exitCode() == ExitCode.OK ? style::good : style::warning);
        List<String> unknown = run.clusters().stream()
                .filter(standing -> Boolean.TRUE.equals(standing.changesUnknown()))
                .map(FleetRun.Standing::name)
                .toList();
        if (!unknown.isEmpty()) {
            page.text(
                    Words.list(unknown) + " could not be read, so what is down or changed there is unknown.",
                    style::warning);
        }
        if (resume != null) {
            page.code("Go on:", "Restore: ".length(), List.of(resume));
        }
        return LeftBehindText.write(page, run.leftBehind());
    }

    private static String markOf(@Nullable LeftBehind left) {
        if (left == null) {
            return "";
        }
        return left.isDown() ? ", DOWN" : ", changed";
    }

    private static String problem(String cluster, @Nullable Problem problem, TextStyle style) {
        return problem == null ? "" : "\n" + style.strong(cluster) + "\n" + ProblemText.render(problem, style);
    }

    private static List<String> cellsOf(FleetStatus.Row row) {
        String support = switch (row.support()) {
            case STANDARD -> "standard to " + row.standardSupportEnds();
            case EXTENDED -> "extended to " + Objects.toString(row.extendedSupportEnds(), "unknown");
            case ENDED -> "ended on " + row.extendedSupportEnds();
            case UNKNOWN -> "unknown";
        };
        Instant deadline = row.rollbackDeadline();
        boolean atZero = row.leftBehind() == null && Boolean.TRUE.equals(row.nodeGroupsAtZero());
        String mark = atZero ? ", node groups at zero" : markOf(row.leftBehind());
        String version = Objects.toString(row.version(), "unknown") + mark;
        String skew = Objects.toString(row.skew(), NONE);
        String cost = row.extendedSupportPerMonth() == null ? NONE : dollars(row.extendedSupportPerMonth());
        String rollback = deadline == null ? NONE : deadline.toString().substring(0, "2027-01-31T04:30".length()) + "Z";
        return List.of(row.name(), row.wave(), version, skew, support, cost, rollback, ageOf(row.amis()));
    }

    /** The age of the oldest AMI. One that has no date may be older still. */
    private static String ageOf(List<NodegroupAmi> amis) {
        List<Long> ages =
                amis.stream().flatMap(ami -> Stream.ofNullable(ami.ageDays())).toList();
        if (ages.isEmpty()) {
            return amis.isEmpty() ? NONE : "unknown";
        }
        return Words.count(Collections.max(ages), "day") + (ages.size() < amis.size() ? " or more" : "");
    }

    private static List<PlanView.Fact> totalsOf(FleetStatus.Totals totals) {
        Stream<String> versions = new TreeMap<>(totals.byVersion())
                .entrySet().stream().map(count -> count.getValue() + " at " + count.getKey());
        Stream<String> unknown = totals.unknown() == 0 ? Stream.empty() : Stream.of(totals.unknown() + " unknown");
        String byVersion = Words.list(Stream.concat(versions, unknown).toList());
        String cost = ", $" + dollars(totals.extendedSupportPerMonth()) + " a month";
        return List.of(
                new PlanView.Fact("Clusters", totals.clusters() + ": " + byVersion),
                new PlanView.Fact("Nodes behind", "in " + Words.count(totals.skewed(), "cluster")),
                new PlanView.Fact("Extended support", Words.count(totals.pastStandardSupport(), "cluster") + cost));
    }

    private static String dollars(BigDecimal amount) {
        return amount.stripTrailingZeros().toPlainString();
    }
}
