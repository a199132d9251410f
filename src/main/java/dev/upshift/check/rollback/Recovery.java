package dev.upshift.check.rollback;

import dev.upshift.check.Evidence;
import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * Compares the applications' health after a rollback with their health before the upgrade.
 *
 * @param known whether the health from before the upgrade is known
 * @param unhealthy what has not recovered; if the earlier health is unknown, everything that is unhealthy
 */
public record Recovery(boolean known, List<ObjectRef> unhealthy) {
    /** @param evidence its baseline is the health to return to, and is missing where that is unknown */
    public static Recovery of(Evidence evidence) {
        return new Recovery(
                evidence.baseline().isPresent(),
                new WorkloadUnhealthy()
                        .afterwards(List.of(), evidence)
                        .filter(Finding::blocks)
                        .flatMap(finding -> Stream.ofNullable(finding.object()))
                        .toList());
    }

    /** The final message of a rollback that has restored all versions. */
    public String describe(KubeVersion version) {
        String unknown = " The health from before the upgrade is unknown, because no record of it could be read.";
        if (unhealthy.isEmpty()) {
            return "The plan is applied: the cluster is at " + version + ", and verified. "
                    + (known
                            ? "The applications have recovered: everything that was healthy before the upgrade is healthy."
                            : "Every workload is healthy." + unknown);
        }
        String back = "The cluster is back at " + version;
        return known
                ? back + ", but the applications have not recovered. Still unhealthy: " + Words.some(unhealthy) + "."
                : back + ", but the applications may not have recovered. Still unhealthy: " + Words.some(unhealthy)
                        + "." + unknown;
    }
}
