package dev.upshift.model.aws;

import dev.upshift.model.KubeVersion;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** A Kubernetes version that EKS offers or once offered, with its support calendar. */
public record ClusterVersion(
        KubeVersion version,
        @Nullable LocalDate released,
        @Nullable LocalDate standardSupportEnds,
        @Nullable LocalDate extendedSupportEnds) {
    public static ClusterVersion withoutDates(KubeVersion version) {
        return new ClusterVersion(version, null, null, null);
    }
}
