package dev.upshift.proof.karpenter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.upshift.app.CheckService;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import dev.upshift.proof.Operator;
import dev.upshift.proof.controller.ControllersTest;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What stops Karpenter's drift is reported at planning, and ends a wait early if it comes about later. */
class KarpenterDriftTest {
    private static final KubeVersion NEXT = KubeVersion.parse("1.34");
    static final NodePool POOL = pool(Owner.UPSHIFT, true);
    static final NodeClass CLASS = nodeClass(null, "al2023@latest");

    @TempDir
    private Path folder;

    private static NodePool pool(Owner owner, boolean ready, NodePool.Mark... marks) {
        return new NodePool(
                "default",
                owner,
                "default",
                true,
                ready,
                List.of(),
                List.of(),
                null,
                null,
                null,
                List.of(),
                ready ? null : "ValidationFailed",
                List.of(marks));
    }

    private static NodePool limited(String resource, long limit) {
        return POOL.withSize(null, List.of(new NodePool.Limit(resource, limit, 0)));
    }

    static NodeClass nodeClass(@Nullable String family, String alias) {
        return new NodeClass(
                "default",
                Owner.UPSHIFT,
                true,
                new AmiChoice(family, List.of(Json.MAPPER.createObjectNode().put("alias", alias))),
                false,
                false);
    }

    static ClusterSpec cluster(NodePool pool, NodeClass nodeClass) {
        return ControllersTest.cluster(
                "1.33", ControllerSpec.karpenter("1.9.2", "system").with(pool, nodeClass));
    }

    private Trial trial(ClusterSpec cluster) {
        return Trial.of(cluster, NEXT.toString(), Settings.DEFAULTS, folder);
    }

    /** The plan was made while nothing was wrong. */
    private Trial surprisedBy(ClusterSpec cluster) {
        Plan plan = trial(cluster(POOL, CLASS)).saved().plan();
        return new Trial(cluster, List.of(), ports -> plan, folder);
    }

    private static List<Finding> checked(ClusterSpec cluster) {
        Snapshot snapshot =
                Trial.planning(Sandbox.of(cluster).ports(), Settings.DEFAULTS).snapshot();
        return new CheckService(Trial.context(Settings.DEFAULTS), snapshot)
                .check(NEXT)
                .findings();
    }

    static Stream<Arguments> obstacles() {
        NodeClass unready = new NodeClass(
                "default", Owner.UPSHIFT, false, CLASS.amis(), false, false, "SubnetsNotFound", List.of());
        NodeClass unpublished =
                nodeClass(null, "bottlerocket@v1.40.0").withPublished(List.of(new NodeClass.Publication(NEXT, false)));
        return Stream.of(
                arguments(
                        limited("nodes", 2), CLASS, "nodepool-at-limit", "nodes 2 of 2", "exceed limits for nodepool"),
                arguments(
                        limited("memory", 1L << 30),
                        CLASS,
                        "nodepool-at-limit",
                        "of 1Gi",
                        "exceed limits for nodepool"),
                arguments(
                        POOL.withSize(2, List.of(new NodePool.Limit("nodes", 2, 0))),
                        CLASS,
                        "nodepool-at-limit",
                        "nodes 2 of 2",
                        "at its limits"),
                arguments(
                        pool(Owner.UPSHIFT, false),
                        CLASS,
                        "nodepool-not-ready",
                        "ValidationFailed",
                        "ValidationFailed"),
                arguments(
                        pool(Owner.UPSHIFT, false),
                        unready,
                        "nodepool-not-ready",
                        "EC2NodeClass default is not Ready",
                        "SubnetsNotFound"),
                arguments(
                        POOL,
                        unpublished,
                        "alias-unresolved",
                        "no node would drift",
                        "none of their NodeClaims as Drifted"));
    }

    @ParameterizedTest
    @MethodSource("obstacles")
    void checkPlanAndTheWaitAllNameIt(
            NodePool pool, NodeClass nodeClass, String rule, String atPlanning, String whileWaiting) {
        List<Finding> refused = catchThrowableOfType(UpshiftException.class, () -> trial(cluster(pool, nodeClass)))
                .problem()
                .findings();

        assertThat(refused).extracting(each -> each.rule().text()).containsExactly(rule);
        assertThat(refused.get(0).summary()).contains(atPlanning);
        assertThat(checked(cluster(pool, nodeClass)))
                .filteredOn(Finding::blocks)
                .isEqualTo(refused);
        Trial later = surprisedBy(cluster(pool, nodeClass));
        failsEarly(later, hidingUntilTheRelease(later), whileWaiting);
    }

    /** As though the NodePool had been fine until its drift was released. */
    private static Interceptor hidingUntilTheRelease(Trial trial) {
        return call -> {
            if (!call.name().equals("nodePools")) {
                return call.proceed();
            }
            List<NodePool.Budget> budgets =
                    trial.sandbox.ports().karpenter().nodePools().get(0).budgets();
            return trial.world.controlPlane().isBefore(NEXT) || budgets.contains(NodePool.Budget.HOLD)
                    ? List.of(POOL.with(budgets, null))
                    : call.proceed();
        };
    }

    @Test
    void aLimitThatIsReachedAfterPlanningKeepsTheControlPlaneWhereItIs() {
        Trial trial = surprisedBy(cluster(limited("nodes", 2), CLASS));

        assertThat(catchThrowableOfType(UpshiftException.class, trial::applyAll)
                        .problem()
                        .findings())
                .extracting(each -> each.rule().text())
                .containsExactly("nodepool-at-limit");
        assertThat(trial.world.controlPlane()).isEqualTo(NEXT.previous());
    }

    private static void failsEarly(Trial trial, Interceptor interceptor, String reason) {
        Instant start = trial.sandbox.ports().clock().now();

        assertThatThrownBy(() -> trial.applyAll(interceptor))
                .hasMessageContaining("Karpenter cannot replace")
                .hasMessageContaining(reason);
        assertThat(trial.sandbox.ports().clock().now()).isBefore(start.plus(Duration.ofHours(2)));
    }

    @Test
    void aPdbThatNeverAllowsEndsTheWaitWithKarpentersReason() {
        Trial trial = trial(cluster(POOL, CLASS));

        Interceptor tightening = call -> {
            if (call.name().equals("setBudgets")
                    && !call.argument(1, List.class).contains(NodePool.Budget.HOLD)) {
                Operator.setPdb(trial.sandbox, "apps", "0");
            }
            return call.proceed();
        };
        failsEarly(trial, tightening, "Pdb prevents pod evictions (PodDisruptionBudget=[apps/web])");
    }

    @Test
    void aLaunchThatKeepsFailingEndsTheWait() {
        Trial trial = surprisedBy(cluster(limited("nodes", 2), CLASS));
        NodeClaim failing = new NodeClaim("default-x", "default", null, Instant.EPOCH, false, false, "Unauthorized");

        failsEarly(
                trial,
                call -> call.name().equals("nodeClaims")
                        ? List.of(failing)
                        : hidingUntilTheRelease(trial).intercept(call),
                "Unauthorized");
    }

    @Test
    void aPdbThatAllowsAgainAfterHoursIsWaitedFor() {
        ObjectRef web = ObjectRef.of("Deployment", "apps", "web");
        Ignore crashes = new Ignore("workload-unhealthy", null, "Only the PDB is to hold the run.", Trial.TODAY);
        RunSettings run = new RunSettings(Map.of(), Map.of(), List.of(), List.of(), List.of(crashes));
        Trial trial = Trial.of(
                cluster(POOL, CLASS)
                        .with(BudgetSpec.named("apps", "web")
                                .selecting(Map.of("app", "web"))
                                .maxUnavailable("1")),
                NEXT.toString(),
                new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), run),
                folder);
        Instant start = trial.sandbox.ports().clock().now();

        Outcome outcome = trial.applyAll(call -> {
            if (call.name().equals("setBudgets")
                    && !call.argument(1, List.class).contains(NodePool.Budget.HOLD)) {
                trial.sandbox.fleet().setCrashing(web, true);
            } else if (call.name().equals("nodeClaims")
                    && trial.sandbox.ports().clock().now().isAfter(start.plus(Duration.ofHours(3)))) {
                trial.sandbox.fleet().setCrashing(web, false);
            }
            return call.proceed();
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.PROGRESS))
                .anyMatch(message -> message.contains("Pdb prevents pod evictions"));
    }

    @Test
    void aRoleThatMayNotReadNodeClaimsIsOnlyWarned() {
        Trial trial = trial(cluster(POOL, CLASS).timing(Timing.DRIFT_DELAY, Duration.ofHours(2)));

        Outcome outcome = trial.applyAll(call -> {
            if (call.name().equals("nodeClaims") || call.name().equals("karpenterEvents")) {
                throw PortException.denied("list " + call.name(), "No.", null);
            }
            return call.proceed();
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.events)
                .filteredOn(event -> event.toString().contains("drift-not-followed"))
                .hasSize(1);
    }

    @Test
    void aLimitIsNoBlockerWhileANodeFitsOrAnotherPoolTakesThePods() {
        NodePool spare = new NodePool(
                "spare",
                Owner.UPSHIFT,
                "default",
                true,
                true,
                List.of(),
                List.of(),
                null,
                null,
                null,
                List.of(),
                null,
                List.of());
        ClusterSpec two = ClusterSpec.cluster("shop", "1.33")
                .zones(1)
                .with(GroupSpec.named("system").nodes(1))
                .with(ControllerSpec.karpenter("1.9.2", "system")
                        .with(limited("nodes", 2), CLASS)
                        .with(spare, CLASS))
                .karpenterNodes("default", 2, "1.33")
                .karpenterNodes("spare", 1, "1.33")
                .with(WorkloadSpec.deployment("apps", "web").replicas(8));

        assertThat(checked(cluster(limited("nvidia.com/gpu", 0), CLASS)))
                .extracting(each -> each.rule().text())
                .doesNotContain("nodepool-at-limit");
        assertThat(checked(two))
                .filteredOn(finding -> finding.rule().text().equals("nodepool-at-limit"))
                .extracting(Finding::severity)
                .containsExactly(Severity.WARNING);
        assertThat(trial(two).applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial(cluster(limited("nodes", 3), CLASS)).applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void awsAnswersWhetherAPinnedReleaseExists() {
        Ports ports =
                Sandbox.of(cluster(POOL, nodeClass(null, "al2023@v20240101"))).ports();
        Function<Boolean, Ports> answering = exists -> ((Interceptor)
                        call -> call.name().equals("publishesAmi") ? Optional.of(exists) : call.proceed())
                .around(ports);

        assertThat(Trial.plan(answering.apply(true), "1.34", Settings.DEFAULTS).findings())
                .extracting(each -> each.rule().text())
                .doesNotContain("alias-unresolved");
        assertThatThrownBy(() -> Trial.plan(answering.apply(false), "1.34", Settings.DEFAULTS))
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().findings())
                                .extracting(each -> each.rule().text())
                                .containsExactly("alias-unresolved"));
    }

    @Test
    void aStaticPoolGoesOfflineAndComesBackByItsReplicas() {
        Trial trial = Trial.of(
                Sandbox.of(cluster(POOL.withSize(2, List.of()), CLASS)),
                "1.34",
                Strategy.OFFLINE,
                PlanOptions.NONE,
                folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.sandbox.fleet().nodes())
                .filteredOn(node -> node.compute() == Compute.KARPENTER)
                .extracting(Node::kubelet)
                .containsExactly(NEXT, NEXT);
    }

    @ParameterizedTest
    @CsvSource({"ARGO_CD, RespectIgnoreDifferences=true", "FLUX, Suspend the Kustomization"})
    void aHoldThatWouldBeRevertedIsExplained(Owner owner, String setting) {
        assertThat(trial(cluster(pool(owner, true), CLASS)).saved().plan().findings())
                .filteredOn(finding -> finding.rule().equals(RuleId.NODES_REPLACED_UNASKED))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.summary()).startsWith(owner.title() + " would revert a hold");
                    assertThat(finding.fix()).contains(setting, "owner: upshift");
                });
    }

    @Test
    void aPoolFromGitIsHeldOnlyIfItsBudgetsAreNotInGit() {
        Function<NodePool, Stream<ControllerChange.SetDriftHold>> holds =
                pool -> trial(cluster(pool, CLASS)).saved().plan().actions(ControllerChange.SetDriftHold.class);

        assertThat(holds.apply(pool(Owner.TERRAFORM, true))).hasSize(2);
        assertThat(holds.apply(pool(Owner.ARGO_CD, true))).isEmpty();
        assertThat(holds.apply(pool(Owner.ARGO_CD, true, NodePool.Mark.BUDGETS_NOT_IN_GIT)))
                .hasSize(2);
    }
}
