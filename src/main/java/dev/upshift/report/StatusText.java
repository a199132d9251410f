package dev.upshift.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Update;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.LeftBehindText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.run.ClusterStatus;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders a cluster's status for the terminal. */
public final class StatusText {
    private static final int FIELD_COLUMN = 17;
    private static final String NOT_KNOWN = "-";

    private StatusText() {}

    public static String render(ClusterStatus status, TextStyle style) {
        Page page = new Page(style);
        Page overview = page.section("Cluster " + status.cluster()).gap();
        overview.field("ARN", FIELD_COLUMN, status.arn());
        overview.field("Control plane", FIELD_COLUMN, status.version() + ", " + status.status());
        if (wasRead(status, Source.Type.UPDATES) || !status.runningUpdates().isEmpty()) {
            overview.field("Running updates", FIELD_COLUMN, updates(status.runningUpdates()));
        }
        if (status.rollbackDeadline() != null) {
            overview.field(
                    "Rollback window",
                    FIELD_COLUMN,
                    "to " + status.version().previous() + ", until " + status.rollbackDeadline());
        }
        if (wasRead(status, Source.Type.LOCK)) {
            overview.field("Lock", FIELD_COLUMN, status.lock() == null ? "free" : describe(status.lock()));
        }
        if (wasRead(status, Source.Type.LOCK) || status.unfinishedPlan() != null) {
            overview.field("Unfinished plan", FIELD_COLUMN, plan(status.unfinishedPlan()));
        }
        nodes(page, status);
        amis(page, status);
        addons(page, status);
        FindingsText.unread(page, status.unread());
        return LeftBehindText.write(page, status.leftBehind()).toString();
    }

    public static String describe(ClusterStatus.Lock lock) {
        return "held by %s, last renewed at %s"
                .formatted(lock.holder(), lock.renewedAt().truncatedTo(ChronoUnit.SECONDS));
    }

    private static String updates(List<Update> running) {
        List<String> updates = running.stream()
                .map(update -> "%s (%s, since %s)"
                        .formatted(
                                update.subject(),
                                update.id(),
                                update.createdAt().truncatedTo(ChronoUnit.SECONDS)))
                .toList();
        return updates.isEmpty() ? "none" : String.join("; ", updates);
    }

    private static String plan(ClusterStatus.@Nullable UnfinishedPlan plan) {
        return plan == null
                ? "none"
                : "%s, to %s: %d of %s done"
                        .formatted(
                                SavedPlan.idOf(plan.digest()),
                                plan.title(),
                                plan.stagesDone().size(),
                                Words.count(plan.stages().size(), "stage"));
    }

    private static void nodes(Page page, ClusterStatus status) {
        Table table = new Table("KIND", "NAME", "READY", "KUBELETS", "STATUS").alignRight(2);
        for (ClusterStatus.Nodes nodes : status.nodes()) {
            List<KubeVersion> versions = nodes.kubelets().isEmpty()
                    ? Stream.ofNullable(nodes.version()).toList()
                    : nodes.kubelets();
            table.row(
                    Names.of(nodes.set().compute()),
                    nodes.set().ref().path(),
                    wasRead(status, Source.Type.NODES) ? nodes.ready() + "/" + nodes.count() : NOT_KNOWN,
                    versions.stream().map(KubeVersion::toString).collect(joining(", ")),
                    requireNonNullElse(nodes.status(), NOT_KNOWN));
        }
        page.section("Nodes", table);
    }

    private static void amis(Page page, ClusterStatus status) {
        Table table = new Table("NODE GROUP", "RELEASE", "AGE", "NEWER RELEASE").alignRight(2);
        status.nodes().stream()
                .flatMap(nodes -> Stream.ofNullable(nodes.ami()))
                .forEach(ami -> table.row(
                        ami.nodegroup(),
                        requireNonNullElse(ami.release(), "unknown"),
                        ami.ageDays() == null ? "unknown" : Words.count(ami.ageDays(), "day"),
                        newerThan(ami)));
        page.section("AMIs", table);
    }

    private static String newerThan(NodegroupAmi ami) {
        if (ami.outdated() == null || ami.newestRelease() == null) {
            return "unknown";
        }
        return ami.outdated() ? ami.newestRelease() : "none";
    }

    private static void addons(Page page, ClusterStatus status) {
        Table table = new Table("NAME", "VERSION", "STATUS");
        for (ClusterStatus.InstalledAddon addon : status.addons()) {
            table.row(
                    addon.name(),
                    requireNonNullElse(addon.version(), NOT_KNOWN),
                    requireNonNullElse(addon.status(), "self-managed"));
        }
        page.section("Add-ons", table);
    }

    private static boolean wasRead(ClusterStatus status, Source.Type type) {
        return status.unread().stream().noneMatch(unread -> unread.source().type() == type);
    }
}
