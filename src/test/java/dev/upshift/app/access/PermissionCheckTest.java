package dev.upshift.app.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Permissions;
import dev.upshift.app.PlanService;
import dev.upshift.app.rehearsal.SimulatedOperator;
import dev.upshift.app.signals.Monitoring;
import dev.upshift.aws.AwsSession;
import dev.upshift.aws.FrontSessions;
import dev.upshift.catalog.Catalog;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Backend;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.Target;
import dev.upshift.model.access.Decision;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.plan.planner.node.CanaryScene;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.Ports;
import dev.upshift.run.Executor;
import dev.upshift.run.Outcome;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The real AWS adapters, in front of a sandbox whose IAM enforces a policy. */
class PermissionCheckTest {
    private static final KubeVersion NEXT = KubeVersion.parse("1.33");
    private static final String SIMULATE = "iam:SimulatePrincipalPolicy";
    private static final String ADDON_ROLE = "arn:aws:iam::111122223333:role/ebs-csi";
    private static final CommandContext CONTEXT =
            new CommandContext(Catalog.bundled(), Settings.DEFAULTS, LocalDate.parse("2026-12-01"));

    private final Set<String> deniedByRbac = new HashSet<>();
    private Sandbox sandbox;
    private AwsFront front;
    private AwsSession aws;
    private Ports ports;

    @TempDir
    private Path folder;

    private static ClusterSpec plain() {
        return ClusterSpec.cluster("shop", "1.32")
                .zones(1)
                .with(GroupSpec.named("general").nodes(1));
    }

    /** As terraform-aws-modules/eks makes it. */
    private static ClusterSpec ordinary() {
        return plain().with(GroupSpec.named("apps").nodes(1).launchTemplate().tag("team", "shop"))
                .with(AddonSpec.managed("aws-ebs-csi-driver")
                        .version("v1.37.0-eksbuild.1")
                        .role(ADDON_ROLE))
                .with(AddonSpec.selfManaged(DefaultAddon.COREDNS));
    }

    @AfterEach
    void stop() {
        aws.close();
        front.close();
    }

    @Test
    void thePolicyOfTheFirstReleaseStillUpgradesWhatItCould() throws IOException {
        start(plain(), releasedPolicy());
        SavedPlan saved = upgrade();

        assertThat(check().atPlanning(saved.plan())).isEmpty();
        assertThat(apply(saved).kind()).isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void whatThatPolicyLacksIsNamedBeforeAnythingChanges() throws IOException {
        start(ordinary(), releasedPolicy());
        SavedPlan saved = upgrade();

        assertThat(check().atPlanning(saved.plan()))
                .allMatch(Finding::blocks)
                .extracting(finding -> finding.object().name())
                .containsExactlyInAnyOrder("iam:PassRole", "ec2:RunInstances", "ec2:CreateTags");
        assertThat(check().atPlanning(saved.plan()).get(0).summary())
                .startsWith("Step 1.33/catch-up/addon/aws-ebs-csi-driver needs iam:PassRole on " + ADDON_ROLE);
        // The finding is true: without the test, the run is refused.
        assertThatThrownBy(() -> apply(saved)).hasMessageContaining("denied iam:PassRole");
    }

    static Stream<Named<Function<PlanService, SavedPlan>>> operations() {
        PlanOptions surging = new PlanOptions(Set.of("general"), Set.of("apps"), PlanOptions.TestNodes.NONE, Set.of());
        ReplacementOptions next = new ReplacementOptions("next", null, List.of(), null, null);
        return Stream.of(
                Named.of("lockstep", planning -> planning.upgrade(NEXT, Strategy.LOCKSTEP)),
                Named.of("offline", planning -> planning.upgrade(NEXT, Strategy.OFFLINE)),
                Named.of("reserved", planning -> planning.upgrade(NEXT, Strategy.LOCKSTEP, surging)),
                Named.of(
                        "canary",
                        planning -> planning.upgrade(
                                NEXT, Strategy.LOCKSTEP, CanaryScene.canary("1").soaking(Duration.ZERO))),
                Named.of("replacement", planning -> planning.replace("apps", next)));
    }

    @ParameterizedTest
    @MethodSource("operations")
    void thePrintedPolicyPassesAndWhatWasTestedIsAllThatTheRunNeeds(Function<PlanService, SavedPlan> operation) {
        start(ordinary(), printed(true));
        SavedPlan saved = operation.apply(planning());
        assertThat(check().atPlanning(saved.plan())).isEmpty();

        ObjectNode onlyThose = printed(false);
        ArrayNode tested = onlyThose
                .withArray("Statement")
                .addObject()
                .put("Effect", "Allow")
                .put("Resource", "*")
                .putArray("Action");
        front.calls(SIMULATE)
                .forEach(call -> call.input().forEachEntry((field, value) -> {
                    if (field.startsWith("ActionNames.")) {
                        tested.add(value);
                    }
                }));
        front.iam().attach(onlyThose);

        assertThat(apply(saved).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(front.iam().denials()).isSubsetOf("eks:StartInsightsRefresh");
    }

    @Test
    void aReadOnlyIdentityCanPlanButNotApply() {
        start(ordinary(), printed(false));
        Plan plan = upgrade().plan();

        assertThat(check().atPlanning(plan))
                .extracting(each -> each.rule().text(), Finding::severity)
                .containsExactly(tuple("permissions-read-only", Severity.INFO));
        assertThat(check().beforeApplying(plan, plan.steps()))
                .anyMatch(finding -> finding.blocks() && finding.summary().contains("eks:UpdateClusterVersion"));
    }

    @Test
    void aKubernetesPermissionIsNamedWithItsNamespace() {
        start(plain(), printed(true));
        deniedByRbac.add("create secrets");

        assertThat(check().atPlanning(upgrade().plan()))
                .singleElement()
                .matches(Finding::blocks)
                .extracting(Finding::summary)
                .asString()
                .contains("needs create secrets in namespace kube-system");
    }

    @Test
    void aCanaryIsTestedForWhatOnlyItNeeds() {
        start(plain(), printed(true));
        deniedByRbac.add("get nodes");
        front.faults().deny("eks:DeleteNodegroup");
        Plan plan = planning()
                .upgrade(NEXT, Strategy.LOCKSTEP, CanaryScene.canary("1"))
                .plan();

        assertThat(check().atPlanning(upgrade().plan())).isEmpty();
        assertThat(check().atPlanning(plan))
                .extracting(finding -> finding.object().name())
                .containsExactlyInAnyOrder("get nodes", "eks:DeleteNodegroup");
    }

    @Test
    void aDenialBlocksARunOnlyIfOneOfItsStepsNeedsThePermission() {
        start(plain(), printed(true));
        Plan plan = upgrade().plan();

        front.faults().deny("eks:DeleteNodegroup");
        assertThat(check().beforeApplying(plan, plan.steps())).isEmpty();

        front.faults().deny("eks:UpdateNodegroupVersion");
        assertThat(check().beforeApplying(plan, plan.steps()))
                .extracting(
                        finding -> finding.rule().text(),
                        finding -> finding.object().name(),
                        Finding::blocks)
                .containsExactly(tuple("permission-denied", "eks:UpdateNodegroupVersion", true));
    }

    @Test
    void aConditionThatOnlyTheRealRequestSettlesIsAWarning() {
        ObjectNode policy = printed(true);
        policy.findParents("Sid").stream()
                .filter(statement -> statement.path("Sid").asString().equals("UseLaunchTemplates"))
                .forEach(statement -> ((ObjectNode) statement)
                        .withObject("/Condition/StringLike")
                        .put("ec2:InstanceType", "m6i.*"));
        start(ordinary(), policy);

        assertThat(check().atPlanning(upgrade().plan()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.severity()).isEqualTo(Severity.WARNING))
                .extracting(Finding::summary)
                .asString()
                .contains("ec2:RunInstances", "a condition on ec2:InstanceType");
    }

    @ParameterizedTest
    @CsvSource({
        "OrganizationsDecisionDetail, AllowedByOrganizations, WARNING, service control policy",
        "PermissionsBoundaryDecisionDetail, AllowedByPermissionsBoundary, BLOCKER, permissions boundary"
    })
    void onlyADenialThatTheSimulatorIsSureOfBlocks(String detail, String field, Severity severity, String why) {
        start(plain(), printed(true));
        front.faults().deny("eks:UpdateAddon");
        front.faults()
                .edit(
                        SIMULATE,
                        answer -> answer.path("EvaluationResults")
                                .forEach(result ->
                                        ((ObjectNode) result).putObject(detail).put(field, false)));

        assertThat(check().atPlanning(upgrade().plan()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.severity()).isEqualTo(severity))
                .extracting(Finding::summary)
                .asString()
                .contains(why);
    }

    @Test
    void permissionsThatCannotBeTestedAreAWarning() {
        start(plain(), printed(true));
        front.faults().deny(SIMULATE);

        assertThat(check().atPlanning(upgrade().plan()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.rule().text()).isEqualTo("permissions-untested"))
                .matches(finding -> !finding.blocks() && finding.fix().contains(SIMULATE));
    }

    @Test
    void aSessionIsTracedToItsRoleWithThePath() {
        start(plain(), printed(true));
        front.faults()
                .edit(
                        "sts:GetCallerIdentity",
                        answer -> answer.put("Arn", "arn:aws:sts::111122223333:assumed-role/ops/ann@example.com"));

        assertThat(aws.iam().caller()).isEqualTo("arn:aws:iam::111122223333:role/teams/ops");
        front.faults().deny("iam:GetRole");
        assertThat(aws.iam().caller()).isEqualTo("arn:aws:iam::111122223333:role/ops");
    }

    @Test
    void theSourcesOfHealthChecksAreTestedUnlessTheCheckIsIgnored() {
        List<HealthCheck> checks = Stream.of(
                        "'cloudwatch':{'prefix':'shop'}",
                        "'prometheus':{'workspace':'ws-1','query':'up','min':1}",
                        "'prometheus':{'service':{'namespace':'a','name':'b','port':'80'},'query':'up','min':1}")
                .map(Monitoring::check)
                .toList();
        start(plain(), printed(true));
        Plan plan = upgrade().plan();
        deniedByRbac.add("get services/proxy");
        assertThat(check().including(checks).atPlanning(plan))
                .allMatch(finding -> finding.blocks() && finding.summary().startsWith("Health check errors needs"))
                .extracting(finding -> finding.object().name())
                .containsExactlyInAnyOrder("cloudwatch:DescribeAlarms", "aps:QueryMetrics", "get services/proxy");

        deniedByRbac.clear();
        front.iam()
                .attach(ShopPermissions.of(new Permissions.Need(true, true, checks))
                        .iam());
        assertThat(check().including(checks).atPlanning(plan)).isEmpty();

        RunSettings ignoring = Json.MAPPER.readValue("""
                {"health": {"checks": [{"name": "alarms", "cloudwatch": {"prefix": "shop"}}]},
                 "ignores": [{"rule": "health-check", "object": "HealthCheck/alarms", "reason": "r", "expires": "2026-12-01"}]}
                """, RunSettings.class);
        assertThat(CheckNeeds.gating(plan, ignoring, CONTEXT.today())).isEmpty();
        assertThat(CheckNeeds.gating(plan, ignoring, CONTEXT.today().plusDays(1)))
                .hasSize(1);
    }

    private void start(ClusterSpec spec, JsonNode policy) {
        sandbox = Sandbox.of(spec);
        Ports model = sandbox.ports();
        front = AwsFront.start(
                Backend.of(model), () -> new ClusterAccess.Endpoint(URI.create("https://127.0.0.1:1"), "Y2E="));
        front.iam().attach(policy);
        aws = FrontSessions.open(front);
        ports = new Ports(
                aws.eks(),
                aws.ec2(),
                aws.autoScaling(),
                aws.elb(),
                model.iam(),
                aws.ssm(),
                aws.quotas(),
                model.kube(),
                model.karpenter(),
                model.helmStorage(),
                model.lease(),
                model.backups(),
                model.helm(),
                sandbox,
                null);
    }

    private PermissionCheck check() {
        return new PermissionCheck(
                ports,
                aws.iam(),
                permissions -> permissions.stream()
                        .collect(Collectors.toMap(
                                permission -> permission,
                                permission -> deniedByRbac.contains(permission.action())
                                        ? new Decision.Denied("no role allows it")
                                        : Decision.ALLOWED)));
    }

    private PlanService planning() {
        Snapshot snapshot =
                new Observer(sandbox.ports(), new Target.SandboxDir("box")).wholeSnapshot(Catalog.bundled());
        return new PlanService(CONTEXT, snapshot, List.of());
    }

    private SavedPlan upgrade() {
        return planning().upgrade(NEXT, Strategy.LOCKSTEP);
    }

    private Outcome apply(SavedPlan saved) {
        Run run = new Run(
                saved,
                folder.resolve("plan.json"),
                saved.plan().settings(),
                ports,
                new SimulatedOperator(sandbox),
                Catalog.bundled(),
                LocalDate.parse("2026-12-01"));
        Duration poll = Duration.ofMinutes(1);
        RunOptions slowPolls = new RunOptions(
                RunOptions.Extent.ALL_STAGES, null, null, null, poll, poll.multipliedBy(10), "test", false);
        return new Executor(run, slowPolls).apply(event -> {}, () -> false);
    }

    private static ObjectNode printed(boolean applies) {
        return (ObjectNode) ShopPermissions.of(new Permissions.Need(applies, true, List.of()))
                .iam();
    }

    private static JsonNode releasedPolicy() throws IOException {
        return Json.MAPPER
                .readTree(Files.readString(Path.of("src/test/resources/formats/v1/permissions.json")))
                .path("iam");
    }
}
