package dev.upshift.check.rules;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Outlook;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.apis.ApiServiceUnavailable;
import dev.upshift.check.apis.BreakingChange;
import dev.upshift.check.apis.ComponentApi;
import dev.upshift.check.apis.CrdStoredVersion;
import dev.upshift.check.apis.RemovedApi;
import dev.upshift.check.apis.SharedSeLinuxVolume;
import dev.upshift.check.components.ComponentVersion;
import dev.upshift.check.drain.BarePod;
import dev.upshift.check.drain.BriefOutage;
import dev.upshift.check.drain.BudgetNeverAllows;
import dev.upshift.check.drain.BudgetNoRoom;
import dev.upshift.check.drain.CrashingPodHoldsBudget;
import dev.upshift.check.drain.DoNotDisrupt;
import dev.upshift.check.drain.LocalData;
import dev.upshift.check.drain.LoneWebhook;
import dev.upshift.check.drain.LongGracePeriod;
import dev.upshift.check.drain.PodUnderTwoBudgets;
import dev.upshift.check.drain.RestartHazard;
import dev.upshift.check.drain.ToleratesCordon;
import dev.upshift.check.eks.ControlPlaneAddresses;
import dev.upshift.check.eks.EksInsight;
import dev.upshift.check.eks.UpdateInProgress;
import dev.upshift.check.fit.PodsDoNotFit;
import dev.upshift.check.fit.SurgeDoesNotFit;
import dev.upshift.check.health.AddonUnhealthy;
import dev.upshift.check.health.ClaimUnbound;
import dev.upshift.check.health.ClusterUnhealthy;
import dev.upshift.check.health.GpuMissing;
import dev.upshift.check.health.LoadBalancerChanged;
import dev.upshift.check.health.NodeNotReady;
import dev.upshift.check.health.NodegroupUnhealthy;
import dev.upshift.check.health.PodUnhealthy;
import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.check.versions.AddonBuildMissing;
import dev.upshift.check.versions.AddonImage;
import dev.upshift.check.versions.AddonSelfManaged;
import dev.upshift.check.versions.AmazonLinux2;
import dev.upshift.check.versions.CgroupV1;
import dev.upshift.check.versions.Containerd;
import dev.upshift.check.versions.KubeProxySkew;
import dev.upshift.check.versions.KubectlSkew;
import dev.upshift.check.versions.KubeletSkew;
import dev.upshift.check.versions.SupportDates;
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
            new LoadBalancerChanged(),
            new RemovedApi(),
            new ComponentApi(),
            new BreakingChange(),
            new CrdStoredVersion(),
            new ApiServiceUnavailable(),
            new SharedSeLinuxVolume(),
            new AmazonLinux2(),
            new Containerd(),
            new CgroupV1(),
            new KubectlSkew(),
            new AddonBuildMissing(),
            new AddonSelfManaged(),
            new SupportDates(),
            new ComponentVersion(),
            new BarePod(),
            new LocalData(),
            new DoNotDisrupt(),
            new ToleratesCordon(),
            new LongGracePeriod(),
            new CrashingPodHoldsBudget(),
            new LoneWebhook(),
            new BriefOutage(),
            new PodsDoNotFit(),
            new SurgeDoesNotFit());

    /** Those that apply when Upshift drains nodes itself. It checks the fit, and asks consent for losses, apart. */
    private static final List<Rule> OF_OUR_DRAIN = List.of(
            new AddonUnhealthy(),
            new WorkloadUnhealthy(),
            new BudgetNeverAllows(),
            new PodUnderTwoBudgets(),
            new BudgetNoRoom(),
            new CrashingPodHoldsBudget(),
            new LocalData(),
            new ToleratesCordon(),
            new LoneWebhook(),
            new BriefOutage());

    private Rules() {}

    public static List<Finding> beforeHop(Hop hop, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforeHop(hop, evidence)));
    }

    public static List<Finding> beforeRoll(Roll roll, Evidence evidence) {
        return distinct(
                (roll.byOurDrain() ? OF_OUR_DRAIN : ALL).stream().flatMap(rule -> rule.beforeRoll(roll, evidence)));
    }

    public static List<Finding> beforePlanning(Outlook outlook, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforePlanning(outlook, evidence)));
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
