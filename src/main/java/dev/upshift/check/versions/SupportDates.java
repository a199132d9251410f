package dev.upshift.check.versions;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.snapshot.Snapshot;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import java.util.stream.Stream;

/** Reports the end of standard and extended support. Dates from EKS take precedence over the catalog's. */
@AutoService(Explained.class)
public final class SupportDates extends Rule {
    private static final int SOON_DAYS = 90;

    public SupportDates() {
        super(Subject.VERSIONS.rule(
                RuleId.SUPPORT_ENDING,
                "Extended support costs six times as much as standard support. After it, AWS upgrades the"
                        + " control plane without notice.",
                "Upgrade to a version in standard support."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return Stream.of(evidence.version(), request.to())
                .distinct()
                .flatMap(version -> judge(version, evidence).stream());
    }

    private static Optional<Finding> judge(KubeVersion version, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        boolean present = version.equals(evidence.version());
        String subject = (present ? "The cluster's version, " : "The target, ") + version + ", ";
        return Stream.concat(
                        snapshot.offerings().clusterVersions().stream(),
                        evidence.catalog().calendar().clusterVersions().stream())
                .filter(known -> known.version().equals(version)
                        && known.standardSupportEnds() != null
                        && known.extendedSupportEnds() != null)
                .findFirst()
                .flatMap(dates -> describe(
                        requireNonNull(dates.standardSupportEnds()),
                        requireNonNull(dates.extendedSupportEnds()),
                        evidence))
                .map(state -> Finding.of(RuleId.SUPPORT_ENDING, present ? Severity.WARNING : Severity.INFO)
                        .about(snapshot.cluster().ref())
                        .keyedBy(version.toString())
                        .saying(subject + state, "Upgrade to a version in standard support."));
    }

    private static Optional<String> describe(LocalDate standardEnds, LocalDate extendedEnds, Evidence evidence) {
        LocalDate today = evidence.today();
        BigDecimal dollars = evidence.catalog().calendar().dollarsPerHour().extendedSurchargePerMonth();
        String surcharge = "$" + dollars.stripTrailingZeros().toPlainString() + " a month more";
        if (!today.isBefore(extendedEnds)) {
            return Optional.of(
                    "has had no support since " + extendedEnds + ". AWS may upgrade the control plane at any time.");
        }
        if (!today.isBefore(standardEnds)) {
            return Optional.of("is in extended support until " + extendedEnds + ", which costs " + surcharge + ".");
        }
        String then = evidence.snapshot().cluster().extendedSupport()
                ? "it costs " + surcharge
                : "AWS upgrades the control plane";
        return today.plusDays(SOON_DAYS).isBefore(standardEnds)
                ? Optional.empty()
                : Optional.of("leaves standard support on " + standardEnds + ". Then " + then + ".");
    }
}
