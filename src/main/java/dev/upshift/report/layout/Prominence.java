package dev.upshift.report.layout;

import dev.upshift.model.Finding;
import java.util.Set;
import java.util.stream.Stream;

/** The importance of a rule's warnings. It decides their position in a report, and how much space they get. */
public enum Prominence {
    /** Something goes down, or data is lost, although the upgrade itself succeeds. */
    OUTAGE(
            "single-replica",
            "replicas-on-one-node",
            "webhook-single-pod",
            "bare-pod",
            "volume-zone",
            "image-not-pullable",
            "job-interrupted",
            "webhook-without-pdb",
            "empty-dir",
            "local-volume",
            "restart-hazard",
            "nodepool-forces-drain",
            "move-takes-pods-down"),
    ORDINARY,
    /** Worth knowing, but nothing is known to break. */
    LOW(
            "component-version",
            "component-unknown",
            "no-readiness-probe",
            "no-readiness-gate",
            "long-grace-period",
            "support-ending",
            "kubectl-skew");

    private final Set<String> rules;

    Prominence(String... rules) {
        this.rules = Set.of(rules);
    }

    public static Prominence of(Finding finding) {
        return Stream.of(OUTAGE, LOW)
                .filter(prominence -> prominence.rules.contains(finding.rule()))
                .findFirst()
                .orElse(ORDINARY);
    }

    public Set<String> rules() {
        return rules;
    }
}
