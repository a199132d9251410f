package dev.upshift.report.layout;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import java.util.Set;
import java.util.stream.Stream;

/** The importance of a rule's warnings. It decides their position in a report, and how much space they get. */
public enum Prominence {
    /** Something goes down, or data is lost, although the upgrade itself succeeds. */
    OUTAGE(
            RuleId.SINGLE_REPLICA,
            RuleId.REPLICAS_ON_ONE_NODE,
            RuleId.WEBHOOK_SINGLE_POD,
            RuleId.BARE_POD,
            RuleId.VOLUME_ZONE,
            RuleId.IMAGE_NOT_PULLABLE,
            RuleId.JOB_INTERRUPTED,
            RuleId.WEBHOOK_WITHOUT_PDB,
            RuleId.EMPTY_DIR,
            RuleId.LOCAL_VOLUME,
            RuleId.RESTART_HAZARD,
            RuleId.NODEPOOL_FORCES_DRAIN,
            RuleId.MOVE_TAKES_PODS_DOWN),
    ORDINARY,
    /** Worth knowing, but nothing is known to break. */
    LOW(
            RuleId.COMPONENT_VERSION,
            RuleId.COMPONENT_UNKNOWN,
            RuleId.NO_READINESS_PROBE,
            RuleId.NO_READINESS_GATE,
            RuleId.LONG_GRACE_PERIOD,
            RuleId.SUPPORT_ENDING,
            RuleId.KUBECTL_SKEW);

    private final Set<RuleId> rules;

    Prominence(RuleId... rules) {
        this.rules = Set.of(rules);
    }

    public static Prominence of(Finding finding) {
        return Stream.of(OUTAGE, LOW)
                .filter(prominence -> prominence.rules.contains(finding.rule()))
                .findFirst()
                .orElse(ORDINARY);
    }

    public Set<RuleId> rules() {
        return rules;
    }
}
