package dev.upshift.model.settings;

import java.time.Duration;

/**
 * The timeouts of {@code apply}, with their defaults in minutes. EKS's own updates are followed for as long as they
 * run.
 */
public enum Timeout {
    /** For a temporary blocker at a gate to clear, such as a PDB that currently allows no disruptions. */
    GATE(10),
    /** For the cluster to settle before verification fails, slow first image pulls included. */
    SETTLE(20),
    /** For EKS to accept an update that it refuses because of other, perhaps hidden, work. */
    BUSY(45),
    /** For AWS or the API server to answer again. */
    UNREACHABLE(15),
    /** For a restarted workload to roll out. */
    ROLLOUT(30),
    /** For AWS to replace Auto Mode nodes, or Karpenter its own. */
    AUTO_MODE(720),
    /** For Upshift's own drain to make progress, beyond the pods' grace periods. */
    DRAIN(15),
    /** For a workload that has moved to get its traffic. */
    TRAFFIC(5),
    /** For running Jobs and CI runners to finish before Upshift's own drain evicts them. */
    JOBS(60);

    private final Duration byDefault;

    Timeout(int minutes) {
        byDefault = Duration.ofMinutes(minutes);
    }

    public Duration byDefault() {
        return byDefault;
    }
}
