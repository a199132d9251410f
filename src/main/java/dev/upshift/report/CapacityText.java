package dev.upshift.report;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.Names;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Renders a capacity report for the terminal. */
public final class CapacityText {
    private static final int MIB_PER_GIB = 1024;

    private CapacityText() {}

    public static String render(CapacityReport report, TextStyle style) {
        Page page = new Page(style);
        Table table = new Table("NODE GROUP", "TYPE", "VCPUS", "GIB", "GPUS", "QUOTA USED", "SURGE")
                .alignRight(2, 3, 4, 5, 6);
        Table zones = new Table("NODE GROUP", "TYPE", "OFFERED IN");
        for (CapacityReport.Entry entry : report.entries()) {
            InstanceType type = entry.type();
            VcpuQuota quota = entry.quota();
            table.row(
                    requireNonNullElse(entry.nodegroup(), "-"),
                    type.name(),
                    type.vcpus(),
                    BigDecimal.valueOf(type.memoryMib())
                            .divide(BigDecimal.valueOf(MIB_PER_GIB), 1, RoundingMode.HALF_UP)
                            .stripTrailingZeros()
                            .toPlainString(),
                    type.gpus(),
                    quota == null ? "-" : quota.used() + "/" + quota.limit(),
                    entry.nodegroup() == null ? "-" : entry.surge());
            zones.row(
                    requireNonNullElse(entry.nodegroup(), "-"),
                    type.name(),
                    entry.zones().isEmpty() ? "none" : String.join(", ", entry.zones()));
        }
        Page body = page.section("Capacity")
                .table(table)
                .gap()
                .table(zones)
                .gap()
                .text(
                        "Quotas count vCPUs, in the whole account and Region. SURGE is the number of extra instances during a node group update.");
        shortages(report, body, style);
        Table probes = new Table("TYPE", "ZONE", "ANSWER", "AWS SAYS");
        for (CapacityReport.Probe probe : report.probes()) {
            probes.row(probe.instanceType(), probe.zone(), Names.of(probe.verdict()), probe.detail());
        }
        page.section("Can one more instance launch now?", probes);
        if (!report.clearedReservations().isEmpty()) {
            page.gap()
                    .text("Cancelled the Capacity Reservations that an earlier probe had left: "
                            + Words.list(report.clearedReservations()) + ".");
        }
        FindingsText.unread(page, report.unread());
        return page.toString();
    }

    private static void shortages(CapacityReport report, Page body, TextStyle style) {
        report.entries().stream()
                .filter(entry -> !entry.surgeFits())
                .map(entry ->
                        "The surge of %s needs %d vCPUs, but quota %s does not have that many left. Plan with --minimal-surge %s or --strategy offline."
                                .formatted(entry.nodegroup(), entry.surgeVcpus(), entry.quotaCode(), entry.nodegroup()))
                .forEach(sentence -> body.gap().text(sentence, style::warning));
        report.entries().stream()
                .filter(entry -> !entry.zonesShortOfAddresses().isEmpty())
                .map(entry ->
                        "Each new node of %s takes about %d IP addresses, and its surge does not fit in %s. 'upshift check' names the subnets."
                                .formatted(
                                        entry.nodegroup(),
                                        entry.addressesPerNode(),
                                        Words.list(entry.zonesShortOfAddresses())))
                .distinct()
                .forEach(sentence -> body.gap().text(sentence, style::warning));
    }
}
