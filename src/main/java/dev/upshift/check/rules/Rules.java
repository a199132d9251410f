package dev.upshift.check.rules;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.drain.BudgetNeverAllows;
import dev.upshift.check.drain.BudgetNoRoom;
import dev.upshift.check.drain.PodUnderTwoBudgets;
import dev.upshift.check.drain.RestartHazard;
import dev.upshift.check.eks.ControlPlaneAddresses;
import dev.upshift.check.eks.EksInsight;
import dev.upshift.check.eks.UpdateInProgress;
import dev.upshift.check.health.AddonUnhealthy;
import dev.upshift.check.health.ClaimUnbound;
import dev.upshift.check.health.ClusterUnhealthy;
import dev.upshift.check.health.GpuMissing;
import dev.upshift.check.health.LoadBalancerChanged;
import dev.upshift.check.health.NodeNotReady;
import dev.upshift.check.health.NodegroupUnhealthy;
import dev.upshift.check.health.PodUnhealthy;
import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.check.versions.AddonImage;
import dev.upshift.check.versions.KubeProxySkew;
import dev.upshift.check.versions.KubeletSkew;
import dev.upshift.check.versions.VersionBehind;
import dev.upshift.model.Finding;
import dev.upshift.plan.Goal;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Asks every rule. Findings come once each, blockers first. */
public final class Rules {
    private static final List<Rule> ALL = List.of(
            new ClusterUnhealthy(),
            new UpdateInProgress(),
            new ControlPlaneAddresses(),
            new EksInsight(),
            new NodegroupUnhealthy(),
            new AddonUnhealthy(),
            new NodeNotReady(),
            new KubeletSkew(),
            new KubeProxySkew(),
            new VersionBehind(),
            new AddonImage(),
            new BudgetNeverAllows(),
            new PodUnderTwoBudgets(),
            new BudgetNoRoom(),
            new RestartHazard(),
            new WorkloadUnhealthy(),
            new PodUnhealthy(),
            new ClaimUnbound(),
            new GpuMissing(),
            new LoadBalancerChanged());

    private Rules() {}

    public static List<Finding> beforeHop(Hop hop, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforeHop(hop, evidence)));
    }

    public static List<Finding> beforeRoll(Roll roll, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforeRoll(roll, evidence)));
    }

    public static List<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.afterwards(goals, evidence)));
    }

    /** Of findings with one fingerprint, the gravest stays; of equals, the first. */
    public static List<Finding> distinct(Stream<Finding> findings) {
        Set<String> seen = new HashSet<>();
        return findings.sorted(Comparator.comparing(Finding::severity))
                .filter(finding -> seen.add(finding.fingerprint()))
                .toList();
    }
}
