package dev.upshift.proof.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.port.KubePort;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Breach;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

public class LeaveFargateTest {
    static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");
    static final LeaveFargateOptions EXIT =
            new LeaveFargateOptions("apps", new MoveDestination("general", null), false, List.of(), false, false);

    @TempDir
    private Path folder;

    public static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.34")
                .with(GroupSpec.named("general").label("pool", "apps"))
                .fargateProfile("apps", "sho?", "kube-system")
                .with(WorkloadSpec.deployment("shop", "web").replicas(3))
                .with(BudgetSpec.named("shop", "web"))
                .with(new Extras(
                        List.of(WorkloadSpec.deployment("shop", "report").asCronJob()),
                        List.of(new Service("shop", "web", Map.of("app", "web"), List.of("arn:targets/web"))),
                        true,
                        List.of(),
                        List.of()));
    }

    @Test
    void movesEverythingInOrderWithNoPodEverMissingAndThenDeletesTheProfile() {
        Trial trial = trial(
                shop().with(WorkloadSpec.deployment("shop", "idle").replicas(0))
                        .with(WorkloadSpec.deployment("kube-system", "balancer")
                                .image("r.example/aws-load-balancer-controller:v2.8.3"))
                        .with(AddonSpec.managed("aws-ebs-csi-driver")),
                EXIT);
        List<Integer> ready = new ArrayList<>();
        trial.sandbox
                .fleet()
                .watch((workload, count, at) -> ready.addAll(workload.equals(WEB) ? List.of(count) : List.of()));

        assertThat(moved(trial.saved().plan()))
                .containsExactly("idle", "report", "web", "coredns", "balancer", "ebs-csi-controller");
        assertThat(trial.saved().plan().findings())
                .extracting(each -> each.rule().text())
                .contains(
                        "ec2-security-groups",
                        "ec2-credentials",
                        "fargate-log-router",
                        "load-balancer-permissions",
                        "no-readiness-gate");
        assertThat(trial.apply(trial.options(RunOptions.Extent.ONE_STAGE)).kind())
                .isEqualTo(Outcome.Kind.STAGE_DONE);
        assertThat(trial.world.ports().eks().fargateProfiles()).hasSize(1);
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(ready).isNotEmpty().allMatch(count -> count == 3 || count == 4);
        assertThat(trial.world.ports().eks().fargateProfiles()).isEmpty();
        assertThat(trial.world.ports().kube().nodes()).allMatch(node -> node.isIn("general"));
        assertThat(trial.world.ports().eks().addon("coredns").orElseThrow().configurationValues())
                .contains(PlacementPatch.ANNOTATION);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void goesByWhatAPodIsBoundToAmongOverlappingProfiles() {
        FargateProfile first = new FargateProfile(
                "a-tier", Status.ACTIVE, List.of(new FargateProfile.Selector("*", Map.of("ti*", "go?d"))));
        ClusterSpec spec = shop().with(first)
                .with(WorkloadSpec.deployment("shop", "fargate-named").label("tier", "gold"))
                .with(WorkloadSpec.deployment("shop", "chooser")
                        .label("tier", "gold")
                        .label(FargateProfile.POD_LABEL, "apps"))
                .with(WorkloadSpec.deployment("other", "elsewhere"));

        assertThat(moved(trial(spec, EXIT).saved().plan())).containsExactly("chooser", "report", "web", "coredns");
    }

    @Test
    void anUndoPlanTakesTheEditsBackPinsIncluded() {
        Trial trial = trial(
                shop(),
                new LeaveFargateOptions(
                        "apps", new MoveDestination("general", Label.parse("pool=apps")), true, List.of(), true, true));
        Workload before = workload(trial);
        trial.applyAll();
        assertThat(PlacementPatch.asksFor(workload(trial).template(), Label.parse("pool=apps")))
                .isTrue();

        Trial back = new Trial(
                trial.sandbox,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .returnToFargate("apps", List.of())
                        .plan(),
                folder.resolve("back"));
        assertThat(back.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(workload(trial)).isEqualTo(before);
        assertThat(trial.world.kubeletsUnder(WEB)).hasSize(3);
        assertThat(trial.world.ports().kube().podsIn("shop"))
                .allMatch(pod -> pod.labels().containsKey(FargateProfile.POD_LABEL));
        assertThat(trial.world.ports().eks().addon("coredns").orElseThrow().configurationValues())
                .doesNotContain(PlacementPatch.ANNOTATION);
    }

    @ParameterizedTest
    @ValueSource(strings = {"target-unhealthy", "health-url", "controller-errors"})
    void aFailedCheckPutsTheWorkloadBackAndMovesNoOther(String rule) {
        ObjectRef balancer = ObjectRef.of("Deployment", "lb", "controller");
        RunSettings run = new RunSettings(
                Map.of(),
                Map.of(),
                List.of(new HealthUrl(URI.create("https://shop.example"), null)),
                List.of(),
                List.of());
        Trial trial = new Trial(
                shop().with(WorkloadSpec.deployment("lb", "controller")
                        .image("r.example/aws-load-balancer-controller:v2.8.3")),
                List.of(),
                ports -> Trial.planning(ports, new Settings(Settings.DEFAULTS.addons(), Map.of(), List.of(), run))
                        .leaveFargate(EXIT)
                        .plan(),
                folder);
        Workload before = workload(trial);
        trial.sandbox.fleet().logError(balancer, "an old grumble about sg-1");
        Interceptor breaksItAtTheEdit = call -> {
            if (call.name().equals("setPlacement") && call.arguments().get(0).equals(WEB)) {
                trial.sandbox
                        .fleet()
                        .logError(
                                balancer,
                                rule.equals("controller-errors")
                                        ? "UnauthorizedOperation"
                                        : "an old grumble about sg-2");
                trial.sandbox
                        .faults()
                        .addAll(rule.equals("target-unhealthy") ? Set.of(Fault.TARGETS_UNHEALTHY) : Set.of());
                trial.probes.failing.add(rule.equals("health-url") ? "shop.example" : "");
            }
            return call.proceed();
        };

        Problem problem = catchThrowableOfType(UpshiftException.class, () -> trial.applyAll(breaksItAtTheEdit))
                .problem();

        assertThat(problem.message()).contains("Moving Deployment shop/web failed", "The move has been reverted.");
        assertThat(problem.findings()).extracting(each -> each.rule().text()).containsExactly(rule);
        assertThat(workload(trial)).isEqualTo(before);
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.world
                        .ports()
                        .kube()
                        .workload(DefaultAddon.COREDNS.workload())
                        .orElseThrow()
                        .leftFargate())
                .isNull();

        trial.sandbox.faults().clear();
        trial.probes.failing.clear();
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void aNameThatDoesNotResolvePutsCoreDnsBack() {
        Trial trial = trial(
                shop(),
                new LeaveFargateOptions("apps", new MoveDestination("general", null), false, List.of(), false, true));
        ObjectRef testPod = ObjectRef.of("Deployment", "kube-system", "upshift-dns-test");
        KubePort.Writer kube = trial.world.ports().kube();
        Workload before = kube.workload(DefaultAddon.COREDNS.workload()).orElseThrow();

        UpshiftException failure = catchThrowableOfType(
                UpshiftException.class,
                () -> trial.applyAll(call -> {
                    Object answer = call.proceed();
                    if (call.name().equals("createCanary")
                            && kube.workload(testPod).isPresent()) {
                        trial.sandbox.fleet().setCrashing(testPod, true);
                    }
                    return answer;
                }));

        assertThat(failure).hasMessageContainingAll("upshift-dns-test was not Ready", "The move has been reverted.");
        assertThat(kube.workload(DefaultAddon.COREDNS.workload())).contains(before);
        assertThat(kube.workload(testPod)).isEmpty();

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(kube.workload(DefaultAddon.COREDNS.workload()).orElseThrow().leftFargate())
                .isNotNull();
        assertThat(trial.note().brackets()).isEmpty();
        assertThat(trial.monitor.breachesAtRest())
                .as("only the test itself is made again")
                .allMatch(breach -> breach.kind() == Breach.Kind.MADE_TWICE
                        && breach.detail().contains(testPod.name()));
    }

    @Test
    void aPodThatArrivesBetweenTheStagesKeepsTheProfile() {
        Trial trial = trial(shop(), EXIT);
        trial.apply(trial.options(RunOptions.Extent.ONE_STAGE));
        trial.sandbox
                .fleet()
                .deploy(ClusterSpec.cluster("late", "1.34")
                        .with(WorkloadSpec.barePod("shop", "late"))
                        .build()
                        .contents());

        Problem problem =
                catchThrowableOfType(UpshiftException.class, trial::applyAll).problem();

        assertThat(problem.reason()).isEqualTo(Reason.BLOCKED);
        assertThat(problem.findings()).extracting(Finding::object).containsExactly(ObjectRef.of("Pod", "shop", "late"));
        assertThat(trial.world.ports().eks().fargateProfiles())
                .extracting(FargateProfile::status)
                .containsExactly(Status.ACTIVE);
    }

    @Test
    void waitsForAnotherProfileThatIsBeingDeleted() {
        Trial trial = trial(shop().fargateProfile("other", "unused"), EXIT);
        trial.apply(trial.options(RunOptions.Extent.ONE_STAGE));
        trial.world.ports().eks().deleteFargateProfile("other");

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.messages(RunEvent.Type.WAITING))
                .anyMatch(message -> message.contains("deleting Fargate profile other"));
    }

    @Test
    void whatOthersOwnIsHandedOffWithItsEditAndThenChecked() {
        Trial trial = trial(
                shop().with(WorkloadSpec.deployment("shop", "web").ownedBy(Owner.ARGO_CD))
                        .with(WorkloadSpec.deployment("shop", "chart").ownedBy(Owner.HELM)),
                EXIT);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.HANDOFF);
        assertThat(workload(trial).template().marks()).isEmpty();
        assertThat(trial.saved().plan().findings())
                .anyMatch(finding -> finding.fix().contains("podAnnotations: {eks.amazonaws.com/compute-type: ec2}"));
        Action.Handoff handoff =
                trial.saved().plan().actions(Action.Handoff.class).findFirst().orElseThrow();
        assertThat(handoff.edit()).anyMatch(line -> line.endsWith("eks.amazonaws.com/compute-type: ec2"));

        trial.world.ports().kube().setPlacement(WEB, ((Goal.Sited) handoff.goal()).siting());
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of(
                        shop().with(WorkloadSpec.deployment("shop", "big")
                                .replicas(5)
                                .requests(3000, 100)),
                        "target-too-small",
                        "3 more nodes are needed"),
                Arguments.of(
                        shop().with(WorkloadSpec.deployment("shop", "many")
                                .replicas(120)
                                .requests(1, 1)),
                        "target-too-small",
                        "1 more node is needed"),
                Arguments.of(
                        shop().with(WorkloadSpec.deployment("shop", "apart")
                                .replicas(3)
                                .onePer(Node.HOSTNAME_LABEL)),
                        "target-too-small",
                        "1 more node"),
                Arguments.of(
                        shop().with(WorkloadSpec.deployment("shop", "odd")
                                .replicas(0)
                                .nodeSelector("disk", "fast")),
                        "pod-fits-nowhere",
                        "shop/odd"),
                Arguments.of(
                        withGroup(GroupSpec.named("general").taint("only", "us")), "pod-fits-nowhere", "tolerations"),
                Arguments.of(
                        withGroup(GroupSpec.named("general").amiType("AL2023_ARM_64_STANDARD")),
                        "architecture-differs",
                        "arm64"),
                Arguments.of(withGroup(GroupSpec.named("general").nodes(0)), "target-too-small", "no Ready node"),
                Arguments.of(
                        shop().with(WorkloadSpec.deployment("shop", "cache").emptyDir("data")),
                        "restart-hazard",
                        "emptyDir data"),
                Arguments.of(
                        shop().with(WorkloadSpec.deployment("shop", "web").rollout(Workload.Style.RECREATE)),
                        "restart-hazard",
                        "PodDisruptionBudget shop/web"));
    }

    @ParameterizedTest(name = "{1}: {2}")
    @MethodSource("misfits")
    void refusesBeforeAnyChange(ClusterSpec spec, String rule, String words) {
        assertThat(catchThrowableOfType(UpshiftException.class, () -> trial(spec, EXIT))
                        .problem()
                        .findings())
                .anyMatch(finding ->
                        finding.rule().text().equals(rule) && finding.summary().contains(words));
    }

    private static ClusterSpec withGroup(GroupSpec group) {
        return ClusterSpec.cluster("shop", "1.34")
                .with(group)
                .fargateProfile("apps", "shop")
                .with(WorkloadSpec.deployment("shop", "web"));
    }

    private Trial trial(ClusterSpec spec, LeaveFargateOptions exit) {
        return new Trial(
                spec,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .leaveFargate(exit)
                        .plan(),
                folder);
    }

    private static List<String> moved(Plan plan) {
        return plan.actions(MigrationAction.MoveWorkload.class)
                .map(move -> move.workload().name())
                .toList();
    }

    private static Workload workload(Trial trial) {
        return trial.world.ports().kube().workload(WEB).orElseThrow();
    }
}
