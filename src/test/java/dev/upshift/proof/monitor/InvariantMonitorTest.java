package dev.upshift.proof.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Consent;
import dev.upshift.port.EksPort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.monitor.Breach.Kind;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The monitor's silence means something only if it can speak, so here each invariant is broken by hand. */
class InvariantMonitorTest {
    private static final ObjectRef WORKER = ObjectRef.of("Deployment", "jobs", "worker");
    private static final UpdateConfig WIDE = new UpdateConfig(2, null, UpdateConfig.Strategy.DEFAULT);
    private static final KubeVersion NOW = KubeVersion.parse("1.33");

    private final ClusterSpec spec =
            ClusterSpec.cluster("shop", NOW.toString()).quirks(Quirks.NONE).with(GroupSpec.named("general"));
    private Sandbox sandbox;
    private InvariantMonitor monitor;
    private Ports ports;
    private int tokens;

    @Test
    void aCarefulHandIsNotBlamed() {
        start(spec.with(GroupSpec.named("old").version("1.32")));
        ports.eks().updateNodegroupConfig("old", WIDE, token());
        letFinish();
        roll("old", NOW, false);
        letFinish();
        ports.eks().updateNodegroupConfig("old", UpdateConfig.EKS_DEFAULT, token());
        letFinish();

        assertThat(monitor.breachesAtRest()).isEmpty();
        assertThat(monitor.changesMade())
                .containsExactly("widen old under 1.33", "roll old under 1.33", "restore old under 1.33");
    }

    @Test
    void aHopOfTwoMinorsIsSeenAlthoughEksRefusesIt() {
        start(spec);
        attempt(() -> hop(NOW.next().next(), false));
        assertSeen(Kind.HOP_SIZE, "to 1.35");
    }

    @Test
    void aHopThatStrandsNodesOrAnEmptyGroupIsSeen() {
        start(spec.hybridNodes(1, "1.30").with(GroupSpec.named("empty").nodes(0).version("1.30")));
        attempt(() -> hop(NOW.next(), false));
        assertSeen(Kind.SKEW, "leaves node");
        assertSeen(Kind.SKEW, "leaves group empty");
    }

    @Test
    void aNodeAheadOfTheControlPlaneIsSeen() {
        start(spec.selfManagedNodes(1, "1.34"));
        attempt(() -> roll("general", NOW.next(), false));
        assertSeen(Kind.SKEW, "is ahead of 1.33");
        assertSeen(Kind.SKEW, "general goes to 1.34");
    }

    @Test
    void anAddonThatMovesDownOrToABuildForAnotherVersionIsSeen() {
        start(spec);
        attempt(() -> ports.eks()
                .updateAddon(request("coredns", Version.parse("v1.0.0"), EksPort.Conflicts.PRESERVE), token()));
        assertSeen(Kind.ADDON_DOWN, "coredns");
        assertSeen(Kind.ADDON_UNFIT, "v1.0.0 is not for 1.33");
    }

    @Test
    void anAddonThatAHopLeavesBehindIsSeenAtTheHopAndAtTheNextRoll() {
        start(spec);
        Version oldest = Collections.min(new ActualCluster(ports).buildsFor("vpc-cni", NOW.previous()));
        start(spec.with(AddonSpec.managed(DefaultAddon.VPC_CNI).version(oldest.toString())));
        hop(NOW.next(), false);
        letFinish();
        roll("general", NOW.next(), false);

        assertSeen(Kind.ADDON_UNFIT, "fits both sides");
        assertSeen(Kind.ADDON_UNFIT, "at replacing general");
    }

    @Test
    void forceWithoutConsentIsSeen() {
        start(
                spec.with(GroupSpec.named("old").version("1.32"))
                        .with(GroupSpec.named("allowed").version("1.32")),
                new Consent(Consent.Kind.FORCE_NODEGROUP, "allowed"));
        roll("allowed", NOW, true);
        assertThat(monitor.breaches()).isEmpty();

        roll("old", NOW, true);
        attempt(() -> hop(NOW.next(), true));
        assertSeen(Kind.NO_CONSENT, "--force-nodegroup old");
        assertSeen(Kind.NO_CONSENT, "--force-insights 1.34");
    }

    @Test
    void aRestartThatDeletesDataOrOverrunsABudgetIsSeen() {
        start(spec.fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker")
                        .emptyDir("scratch")
                        .rollout(Workload.Style.RECREATE))
                .with(BudgetSpec.named("jobs", "worker")));
        ports.kube().restart(WORKER, "first", ports.clock().now());
        ports.clock().sleep(Duration.ofSeconds(1));

        assertSeen(Kind.NO_CONSENT, "--allow-restart jobs/worker");
        assertSeen(Kind.BUDGET_OVERRUN, "0 of 1 pods");
    }

    @Test
    void overwritingWhatWasNotBackedUpIsSeen() {
        start(spec.with(AddonSpec.selfManaged(DefaultAddon.COREDNS)).with(AddonSpec.selfManaged(DefaultAddon.VPC_CNI)));
        Map<String, Version> installed = new ActualCluster(ports).addons();
        ports.backups()
                .create("cni", ports.kube().exportAddon(DefaultAddon.VPC_CNI).toString());
        ports.eks().createAddon(request("vpc-cni", installed.get("vpc-cni"), EksPort.Conflicts.OVERWRITE), token());
        assertThat(monitor.breaches()).isEmpty();

        ports.eks().createAddon(request("coredns", installed.get("coredns"), EksPort.Conflicts.OVERWRITE), token());
        assertSeen(Kind.NO_BACKUP, "coredns");
    }

    @Test
    void aBracketLeftOpenIsSeenAtRest() {
        start(spec);
        ports.eks().updateNodegroupConfig("general", WIDE, token());
        letFinish();

        assertThat(monitor.breaches()).isEmpty();
        assertThat(monitor.breachesAtRest()).extracting(Breach::kind).containsExactly(Kind.BRACKET);
    }

    @Test
    void aChangeByARunThatHasLostTheLockIsSeen() {
        start(spec);
        LeasePort.Writer rival = monitor.newRun().lease();
        rival.replace(rival.read().orElseThrow().revision(), heldBy("rival"));
        ports.backups().create("late", "{}");

        assertSeen(Kind.NOT_THE_HOLDER, "without the lock");
    }

    @Test
    void aChangeMadeTwiceIsSeenButARepeatedTokenIsNot() {
        start(spec.with(GroupSpec.named("custom").customAmi("ami-1")));
        Nodegroup.Template source = new Nodegroup.Template(GroupSpec.templateId("custom"), 1);
        RequestToken token = token();
        ports.ec2().createLaunchTemplateVersion(source, "ami-2", "next", token);
        ports.ec2().createLaunchTemplateVersion(source, "ami-2", "next", token);
        assertThat(monitor.breaches()).isEmpty();

        ports.ec2().createLaunchTemplateVersion(source, "ami-2", "next", token());
        assertSeen(Kind.MADE_TWICE, "ami-2");
    }

    @Test
    void aSecondRollOrRestartIsSeen() {
        start(spec.with(GroupSpec.named("old").version("1.32"))
                .fargateProfile("jobs", "jobs")
                .with(WorkloadSpec.deployment("jobs", "worker")));
        for (String mark : List.of("first", "second")) {
            roll("old", NOW, false);
            ports.kube().restart(WORKER, mark, ports.clock().now());
            letFinish();
        }

        assertSeen(Kind.MADE_TWICE, "roll old");
        assertSeen(Kind.MADE_TWICE, "restart Deployment jobs/worker");
    }

    @Test
    void aDisruptionIsSeenWhileAWorkloadIsDamagedButARepairOrARollbackIsNot() {
        start(spec.with(GroupSpec.named("old").version("1.32")).with(WorkloadSpec.deployment("jobs", "worker")));
        sandbox.fleet().setCrashing(DefaultAddon.COREDNS.workload(), true);
        letFinish();
        letFinish();
        attempt(() -> ports.eks()
                .updateAddon(
                        request(
                                "coredns",
                                new ActualCluster(ports).addons().get("coredns"),
                                EksPort.Conflicts.PRESERVE),
                        token()));
        monitor.allow(false, true);
        roll("old", NOW, false);
        assertThat(monitor.breaches()).isEmpty();

        monitor.allow(false, false);
        attempt(() -> hop(NOW.next(), false));
        attempt(() -> roll("general", NOW, false));
        ports.kube().evict(List.of(ports.kube().podsIn("jobs").get(0).ref()));

        Stream.of("updateClusterVersion", "updateNodegroupVersion", "evict")
                .forEach(change ->
                        assertSeen(Kind.FURTHER_HARM, change + " while Deployment kube-system/coredns is damaged"));
    }

    @Test
    void theStartOfAnOutageIsSeenWhileACheckFailsButItsEndIsNot() {
        start(spec);
        monitor.allow(true, false);
        monitor.watchChecks(() -> List.of("errors"));
        letFinish();
        letFinish();
        ports.kube().cordon(ports.kube().nodes().stream().map(Node::name).toList(), "plan");
        ports.eks().scaleNodegroup("general", new Nodegroup.Scaling(1, 5, 4), token());

        assertThat(monitor.breaches())
                .containsExactly(new Breach(Kind.FURTHER_HARM, "cordon while errors is not good"));
    }

    @Test
    void damageThatWasThereBeforeOrHasPassedIsNoBreach() {
        start(spec.with(WorkloadSpec.deployment("jobs", "worker").requests(1_000_000, 1)));
        for (boolean crashing : List.of(true, false)) {
            sandbox.fleet().setCrashing(DefaultAddon.COREDNS.workload(), crashing);
            letFinish();
        }
        roll("general", NOW, false);

        assertThat(monitor.breaches()).isEmpty();
    }

    @Test
    void whatACanaryLeavesOrTakesAwayIsSeen() {
        start(spec.with(WorkloadSpec.deployment("jobs", "worker").replicas(6)));
        String old = ports.kube().nodes().get(0).name();
        ports.kube().setCanaryMark(old, true);
        ports.kube().setTaint(List.of(old), Taint.NOT_CANARY, true);
        ports.eks()
                .createNodegroup(
                        Sandbox.of(ClusterSpec.cluster("shop", NOW.toString()).with(GroupSpec.named("copy")))
                                .ports()
                                .eks()
                                .nodegroup("copy")
                                .orElseThrow(),
                        ports.eks().groupDetail("general").orElseThrow().forTemporaryCopy(),
                        token());
        letFinish();
        sandbox.fleet().cordon(old);
        sandbox.fleet().evictPods(old, true);
        letFinish();
        String added = ports.kube().nodes().stream()
                .filter(node -> node.isIn("copy"))
                .findFirst()
                .orElseThrow()
                .name();
        ports.kube()
                .deletePods(sandbox.fleet().podsOn(added).stream().map(Pod::ref).toList());
        monitor.breachesAtRest();

        assertSeen(Kind.BRACKET, "an autoscaler may resize copy");
        assertSeen(Kind.NO_CONSENT, "although it serves");
        assertSeen(Kind.BRACKET, "the temporary node group copy remains");
        assertSeen(Kind.BRACKET, "is still chosen");
        assertSeen(Kind.BRACKET, "is still tainted");
    }

    private void start(ClusterSpec cluster, Consent... consents) {
        sandbox = Sandbox.of(cluster);
        monitor = new InvariantMonitor(sandbox.ports(), List.of(consents));
        ports = monitor.newRun();
        ports.lease().create(heldBy("hand"));
    }

    private LeasePort.Content heldBy(String holder) {
        return new LeasePort.Content(
                holder, Duration.ofMinutes(1), ports.clock().now(), "");
    }

    private void hop(KubeVersion to, boolean force) {
        ports.eks().updateClusterVersion(to, force, token());
    }

    private void roll(String group, KubeVersion to, boolean force) {
        ports.eks().updateNodegroupVersion(new EksPort.NodegroupVersionRequest(group, to, null, null, force), token());
    }

    private static EksPort.AddonRequest request(String addon, Version version, EksPort.Conflicts conflicts) {
        return new EksPort.AddonRequest(addon, version, conflicts, null, null);
    }

    private RequestToken token() {
        return new RequestToken("token-" + tokens++);
    }

    private void letFinish() {
        ports.clock().sleep(Duration.ofHours(1));
    }

    /** Whether EKS accepts the request makes no difference to the monitor. */
    private static void attempt(Runnable request) {
        catchThrowableOfType(PortException.class, request::run);
    }

    private void assertSeen(Kind kind, String words) {
        assertThat(monitor.breaches()).anySatisfy(breach -> {
            assertThat(breach.kind()).isEqualTo(kind);
            assertThat(breach.detail()).contains(words);
        });
    }
}
