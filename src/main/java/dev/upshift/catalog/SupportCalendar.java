package dev.upshift.catalog;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.ClusterVersion;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The EKS standard and extended support dates of each version, and their prices.
 *
 * @param lastAmazonLinux2 the last version for which EKS has Amazon Linux 2 AMIs
 */
public record SupportCalendar(
        LocalDate asOf,
        List<String> sources,
        Prices dollarsPerHour,
        KubeVersion lastAmazonLinux2,
        Map<KubeVersion, Dates> versions) {

    public record Dates(LocalDate released, LocalDate standardSupportEnds, LocalDate extendedSupportEnds) {}

    /** For one cluster; the extended price includes the standard one. */
    public record Prices(BigDecimal standard, BigDecimal extended) {
        private static final BigDecimal HOURS_PER_MONTH = BigDecimal.valueOf(730);

        public BigDecimal extendedSurchargePerMonth() {
            return extended.subtract(standard).multiply(HOURS_PER_MONTH);
        }
    }

    /** Oldest first, in the form in which AWS gives them. */
    public List<ClusterVersion> clusterVersions() {
        List<ClusterVersion> all = new ArrayList<>();
        new TreeMap<>(versions)
                .forEach((version, dates) -> all.add(new ClusterVersion(
                        version, dates.released(), dates.standardSupportEnds(), dates.extendedSupportEnds())));
        return all;
    }

    /** A warning, if the target is later than any version that the catalog knows. */
    public Optional<Finding> beyond(KubeVersion target) {
        if (!newest().isBefore(target)) {
            return Optional.empty();
        }
        String message =
                "This version of Upshift has data for Kubernetes up to %s, so it cannot check for changes in %s.";
        String fix = "Read the release notes of " + target + ", or use a newer Upshift or --catalog.";
        return Optional.of(Finding.warning(RuleId.TARGET_BEYOND_CATALOG)
                .at(target)
                .saying(message.formatted(newest(), target), fix));
    }

    public KubeVersion newest() {
        return Collections.max(versions.keySet());
    }
}
