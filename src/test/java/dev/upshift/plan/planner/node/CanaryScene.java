package dev.upshift.plan.planner.node;

import dev.upshift.app.PlanService;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.List;

/** A small cluster, and the plans with a canary that it gets. */
public final class CanaryScene {
    public static final KubeVersion NEXT = KubeVersion.parse("1.33");

    private CanaryScene() {}

    public static GroupSpec apps() {
        return GroupSpec.named("apps").zones(1).nodes(2);
    }

    public static WorkloadSpec web() {
        return WorkloadSpec.deployment("shop", "web").replicas(2);
    }

    public static ClusterSpec cluster(GroupSpec group, WorkloadSpec... workloads) {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32").with(group);
        for (WorkloadSpec workload : workloads) {
            spec = spec.with(workload);
        }
        return spec;
    }

    public static ClusterSpec shop() {
        return cluster(apps(), web());
    }

    public static PlanOptions canary(String size) {
        return PlanOptions.NONE.withCanary(CanarySize.parse(size));
    }

    public static PlanService planning(ClusterSpec spec, Settings settings, Consent... consents) {
        return Trial.planning(Sandbox.of(spec).ports(), settings, consents);
    }

    public static Plan plan(ClusterSpec spec, Settings settings, PlanOptions options, Consent... consents) {
        return planning(spec, settings, consents)
                .upgrade(NEXT, Strategy.LOCKSTEP, options)
                .plan();
    }

    public static Plan plan(ClusterSpec spec, String size, Consent... consents) {
        return plan(spec, Settings.DEFAULTS, canary(size), consents);
    }

    /** The summary and the fix of each finding of the rule. */
    public static List<String> said(List<Finding> findings, RuleId rule) {
        return findings.stream()
                .filter(finding -> finding.rule().equals(rule))
                .map(finding -> finding.summary() + " " + finding.fix())
                .toList();
    }
}
