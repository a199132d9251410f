package dev.upshift.proof.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Controllers and Karpenter's nodes, in the sandbox and under the monitor. */
public class ControllersTest {
    private static final ObjectRef KARPENTER = ObjectRef.of("Deployment", "kube-system", "karpenter");
    private static final ObjectRef RELEASE = ReleaseHistory.refOf("kube-system", "karpenter");
    private static final NodePool.Budget BY_DAY = new NodePool.Budget("2", List.of("Underutilized"), "0 9 * * *", "8h");

    @TempDir
    private Path folder;

    public static ClusterSpec cluster(String version, ControllerSpec controller) {
        return ClusterSpec.cluster("shop", version)
                .zones(1)
                .with(GroupSpec.named("system").nodes(1))
                .with(controller)
                .karpenterNodes("default", 2, version)
                .with(WorkloadSpec.deployment("apps", "web").nodeSelector(Node.NODEPOOL_LABEL, "default"));
    }

    public static ControllerSpec karpenter(String version) {
        return ControllerSpec.karpenter(version, "system").nodePool("default", NodePool.Budget.DEFAULT, BY_DAY);
    }

    private Trial upgrading(ControllerSpec controller, Consent... consents) {
        return new Trial(
                cluster("1.32", controller),
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS, consents)
                        .controller("karpenter", Version.parse("1.9"), false)
                        .plan(),
                folder);
    }

    private static String imageOf(Trial trial) {
        return trial.world
                .ports()
                .kube()
                .workload(KARPENTER)
                .orElseThrow()
                .template()
                .images()
                .get(0)
                .version()
                .orElseThrow()
                .toString();
    }

    private static Set<String> karpenterNodes(Trial trial) {
        return trial.world.ports().kube().nodes().stream()
                .filter(node -> node.compute() == Compute.KARPENTER)
                .map(Node::name)
                .collect(Collectors.toSet());
    }

    @ParameterizedTest
    @CsvSource({"LOCKSTEP, 4", "SKEW, 2", "OFFLINE, 1"})
    void karpentersNodesAreReplacedAsOftenAsThePlanCounts(Strategy strategy, int rounds) {
        Trial trial =
                Trial.of(Sandbox.of(cluster("1.32", karpenter("1.2.1"))), "1.36", strategy, PlanOptions.NONE, folder);
        Set<String> first = karpenterNodes(trial);
        Set<KubeVersion> kubelets = new HashSet<>();

        trial.applyAll(call -> {
            trial.sandbox.fleet().nodes().stream()
                    .filter(node -> node.compute() == Compute.KARPENTER && !first.contains(node.name()))
                    .forEach(node -> kubelets.add(node.kubelet()));
            return call.proceed();
        });

        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.saved().plan().findings())
                .extracting(each -> each.rule().text())
                .contains("controller-replaces-nodes");
        assertThat(kubelets).hasSize(rounds);
        assertThat(trial.world.kubelets().values()).containsOnly(KubeVersion.parse("1.36"));
        assertThat(trial.saved().plan().actions(ControllerChange.UpgradeController.class))
                .hasSize(1);
        assertThat(imageOf(trial)).isEqualTo("1.14.1");
        assertThat(trial.world.ports().karpenter().nodePools())
                .singleElement()
                .extracting(NodePool::budgets)
                .isEqualTo(List.of(NodePool.Budget.DEFAULT, BY_DAY));
    }

    @Test
    void aRollbackTakesKarpentersNodesBackFirstAndTheyStayThere() {
        Trial up = Trial.of(cluster("1.33", karpenter("1.9.2")), "1.34", Settings.DEFAULTS, folder.resolve("up"));
        up.finish();
        Trial back = new Trial(
                up.sandbox,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS).rollback(null).plan(),
                folder.resolve("back"));

        assertThat(back.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        Set<String> nodes = karpenterNodes(back);
        back.sandbox.sleep(Duration.ofMinutes(20));

        assertThat(back.monitor.breachesAtRest()).isEmpty();
        assertThat(back.world.kubelets().values()).containsOnly(KubeVersion.parse("1.33"));
        assertThat(karpenterNodes(back)).isEqualTo(nodes);
    }

    @Test
    void aReleaseThatCrashesIsRolledBackButNotItsCrds() {
        Trial trial = upgrading(karpenter("1.2.1"));
        trial.sandbox.faults().add(Fault.BAD_RELEASE);

        assertThatThrownBy(trial::applyAll)
                .hasMessageContaining("Its rollout did not finish")
                .hasMessageContaining("rolled it back to chart 1.2.1");
        assertThat(imageOf(trial)).isEqualTo("1.2.1");
        assertThat(trial.world
                        .ports()
                        .helmStorage()
                        .history(ReleaseHistory.refOf("kube-system", "karpenter-crd"))
                        .revisions())
                .extracting(Revision::chartVersion)
                .containsExactly("1.9.2");

        trial.sandbox.faults().clear();
        trial.finish();
        assertThat(imageOf(trial)).isEqualTo("1.9.2");
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void aNewErrorInTheLogRollsItBackAndAFamiliarOneDoesNot() {
        Trial trial = upgrading(karpenter("1.2.1"));
        trial.sandbox.fleet().logError(KARPENTER, "no instance type for pod 17");
        Function<String, Interceptor> logging = line -> call -> {
            if (call.name().equals("upgrade")) {
                trial.sandbox
                        .fleet()
                        .logError(
                                KARPENTER,
                                call.argument(0, ReleaseHistory.class).release().equals(RELEASE)
                                        ? line
                                        : "no instance type for pod 3");
            }
            return call.proceed();
        };

        assertThat(catchThrowableOfType(UpshiftException.class, () -> trial.applyAll(logging.apply("AccessDenied")))
                        .problem()
                        .findings())
                .extracting(each -> each.rule().text())
                .contains("controller-errors");
        assertThat(imageOf(trial)).isEqualTo("1.2.1");
        assertThat(trial.applyAll(logging.apply("no instance type for pod 42")).kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void ourOwnUnfinishedRevisionIsDiscarded() {
        Trial trial = upgrading(karpenter("1.2.1")
                .with(new Revision(2, Revision.State.PENDING_UPGRADE, "karpenter", "1.9.2", true, false, List.of())));

        trial.finish();

        assertThat(trial.world.ports().helmStorage().history(RELEASE).revisions())
                .extracting(Revision::state)
                .containsExactly(Revision.State.SUPERSEDED, Revision.State.DEPLOYED);
        assertThat(imageOf(trial)).isEqualTo("1.9.2");
    }

    @Test
    void anyoneElsesIsReported() {
        ControllerSpec held = karpenter("1.2.1")
                .with(new Revision(2, Revision.State.PENDING_UPGRADE, "karpenter", "1.3.0", false, false, List.of()));
        Plan plan = upgrading(karpenter("1.2.1")).saved().plan();
        Trial later = new Trial(cluster("1.32", held), List.of(), ports -> plan, folder);

        assertThat(catchThrowableOfType(UpshiftException.class, () -> upgrading(held))
                        .problem()
                        .findings())
                .extracting(each -> each.rule().text())
                .containsExactly("release-pending");
        assertThatThrownBy(later::applyAll).hasMessageContaining("Someone else is changing");
        assertThat(later.world.ports().helmStorage().history(RELEASE).revisions())
                .hasSize(2);
    }

    @Test
    void aPinnedImageBlocksUntilTheUserLetsItGo() {
        ControllerSpec pinned = karpenter("1.2.1")
                .with(new Revision(
                        2,
                        Revision.State.DEPLOYED,
                        "karpenter",
                        "1.2.1",
                        false,
                        false,
                        List.of("controller.image.tag")));

        assertThat(catchThrowableOfType(UpshiftException.class, () -> upgrading(pinned))
                        .problem()
                        .findings())
                .extracting(each -> each.rule().text())
                .containsExactly("image-pinned");
        Trial trial = upgrading(pinned, new Consent(Consent.Kind.UNPIN_IMAGE, "karpenter"));
        trial.finish();
        assertThat(imageOf(trial)).isEqualTo("1.9.2");
    }

    @Test
    void missingActionsAreHandedOffBeforeAnyChange() {
        Trial trial = upgrading(karpenter("1.2.1").lacking("iam:ListInstanceProfiles", "ec2:DescribeInstanceStatus"));

        assertThat(trial.applyAll().exitCode()).isEqualTo(ExitCode.PAUSED);
        assertThat(trial.monitor.changesMade()).isEmpty();
        assertThat(String.join(
                        "",
                        trial.saved()
                                .plan()
                                .actions(Action.Handoff.class)
                                .findFirst()
                                .orElseThrow()
                                .edit()))
                .contains("iam:ListInstanceProfiles")
                .doesNotContain("DescribeInstanceStatus");

        trial.sandbox.fleet().grantAll("arn:aws:iam::111122223333:role/karpenter");
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @ParameterizedTest
    @CsvSource({
        "ARGO_CD, spec.source.targetRevision: 1.9.2",
        "FLUX, spec.chart.spec.version: 1.9.2",
        "TERRAFORM, In the helm_release of"
    })
    void whatAnotherToolOwnsIsHandedOff(Owner owner, String edit) {
        Trial trial = upgrading(karpenter("1.2.1").ownedBy(owner));

        assertThat(trial.applyAll().exitCode()).isEqualTo(ExitCode.PAUSED);
        assertThat(trial.saved()
                        .plan()
                        .actions(Action.Handoff.class)
                        .findFirst()
                        .orElseThrow()
                        .edit())
                .anyMatch(line -> line.contains(edit));

        trial.sandbox.fleet().upgrade("karpenter", Version.parse("1.9.2"));
        assertThat(trial.applyAll().exitCode()).as("while it rolls out").isEqualTo(ExitCode.PAUSED);
        trial.sandbox.sleep(Duration.ofMinutes(5));
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.changesMade()).isEmpty();
    }

    @Test
    void theProvisioningTestGetsANodeAndLeavesNothing() {
        Trial trial = new Trial(
                cluster("1.32", karpenter("1.2.1")),
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .controller("karpenter", Version.parse("1.9"), true)
                        .plan(),
                folder);
        Set<String> before = karpenterNodes(trial);
        Set<String> seen = new HashSet<>();

        trial.applyAll(call -> {
            seen.addAll(karpenterNodes(trial));
            return call.proceed();
        });

        assertThat(seen).hasSize(before.size() + 1);
        assertThat(karpenterNodes(trial)).isEqualTo(before);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }
}
