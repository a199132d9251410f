package dev.upshift.proof.terraform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.app.ApplyService;
import dev.upshift.app.Connection;
import dev.upshift.app.PlanService;
import dev.upshift.cli.Shell;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.ScriptedTerraform;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.store.SettingsFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Upgrades through code that has the dependencies and defaults of terraform-aws-modules/eks. */
@Tag("slow")
class EksModuleTest {
    private static final String VALUES = "cluster_version = \"1.32\"\nmin_size = 1\ndesired_size = 2\n";
    private static final String SETTINGS = """
            addons: {builds: latest}
            terraform:
              folder: .
              program: ./tofu
              valuesFile: versions.auto.tfvars
              mayChange: [aws_eks_node_group.general, aws_autoscaling_group.batch]
              variables:
                cluster: cluster_version
                nodegroups:
                  general-*: cluster_version
                addons: {coredns: coredns, kube-proxy: kube-proxy, vpc-cni: vpc-cni}
            """;

    @TempDir
    private Path folder;

    private final List<String> progress = new ArrayList<>();
    private Sandbox sandbox;
    private ScriptedTerraform tofu;
    private Shell module;

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general-20250101120000000000000001").sizes(1, 4, 2))
                .quirks(Quirks.NONE)
                .timings(Timings.BRISK);
    }

    private void begin(ClusterSpec spec) {
        sandbox = Sandbox.of(spec);
        tofu = new ScriptedTerraform(sandbox, folder);
        tofu.likeTheEksModule();
        module = new Shell(folder);
        module.write("versions.auto.tfvars", VALUES);
    }

    private Trial trial(String settings, Function<PlanService, SavedPlan> planner) {
        Path file = module.write("upshift.yaml", settings);
        return new Trial(
                sandbox,
                List.of(),
                ports -> planner.apply(Trial.planning(ports, SettingsFile.load(file, folder)))
                        .plan(),
                folder.resolve("runs-" + UUID.randomUUID()));
    }

    private Trial upgrade(String settings, String to, Strategy strategy) {
        return trial(settings, planning -> planning.upgrade(KubeVersion.parse(to), strategy));
    }

    private Trial upgrade() {
        return upgrade(SETTINGS, "1.33", Strategy.LOCKSTEP);
    }

    private Outcome apply(Trial trial) {
        return trial.applyAll(tofu.before(Interceptor.Call::proceed));
    }

    /** What apply finds before its first change. */
    private List<Finding> preflight(Trial trial) {
        Ports ports = tofu.before(Interceptor.Call::proceed).around(sandbox.ports());
        try (ApplyService applying = new ApplyService(
                Trial.context(Settings.DEFAULTS),
                trial.saved(),
                folder.resolve("plan.json"),
                new Connection(new Target.SandboxDir("/sandbox"), ports, () -> {}),
                trial.options(RunOptions.Extent.ALL_STAGES))) {
            return applying.preview(true, progress::add).findings().stream()
                    .filter(finding -> finding.rule().text().startsWith("tf-"))
                    .toList();
        }
    }

    /** Adds a change to each Terraform plan that has this resource, and that the test accepts. */
    private void alongWith(String address, String other, Predicate<String> plan) {
        tofu.tamperWith(shown -> {
            JsonNode changes = shown.path("resource_changes");
            if (changes.findValuesAsString("address").contains(address) && plan.test(changes.toString())) {
                shown.withArray("resource_changes")
                        .addObject()
                        .put("address", other)
                        .put("type", other.substring(0, other.indexOf('.')))
                        .putObject("change")
                        .putArray("actions")
                        .add("update");
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKSTEP", "SKEW"})
    void withOneVariableNodesAreReplacedOnlyInTheirOwnSteps(Strategy strategy) {
        begin(shop());
        Trial trial = upgrade(SETTINGS, "1.34", strategy);

        assertThat(preflight(trial)).isEmpty();
        assertThat(progress).hasSize((int) trial.saved().plan().steps().stream()
                .filter(Step::goesThroughTerraform)
                .count());
        assertThat(tofu.commands).noneMatch(command -> command.contains(" apply "));
        assertThat(module.read("versions.auto.tfvars")).isEqualTo(VALUES);

        assertThat(apply(trial).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(tofu.appliedChanges)
                .allMatch(addresses -> addresses.size() == 1)
                .filteredOn(addresses -> addresses.contains(ScriptedTerraform.GROUP))
                .hasSize(strategy == Strategy.SKEW ? 1 : 2);
        assertThat(trial.monitor.changesMade()).anyMatch(change -> change.contains("updateAddon"));
        for (String addon : sandbox.ports().eks().addonNames()) {
            assertThat(module.read("versions.auto.tfvars"))
                    .contains(addon + " = \""
                            + sandbox.ports().eks().addon(addon).orElseThrow().version() + '"');
        }
    }

    @Test
    void anAddonUpdateThroughEksIsResumedWithoutASecondRequest() {
        begin(shop());
        Trial trial = upgrade();
        KillSwitch kill = new KillSwitch(1);
        assertThatThrownBy(() -> trial.applyAll(tofu.before(call ->
                        call.name().equals("updateAddon") || kill.killedAt().isPresent()
                                ? kill.intercept(call)
                                : call.proceed())))
                .isInstanceOf(KillSwitch.Killed.class);
        module.write("versions.auto.tfvars", VALUES);

        assertThat(apply(trial).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.updates(UpdateSubject.addon("coredns"))).hasSize(1);
        assertThat(module.read("versions.auto.tfvars")).contains("coredns = ");
    }

    @Test
    void aRollbackWithOneVariableNeverUpgradesTheNodesAgain() {
        begin(shop());
        apply(upgrade());
        Trial back = trial(SETTINGS, planning -> planning.rollback(null));
        tofu.appliedChanges.clear();

        assertThat(preflight(back)).isEmpty();
        assertThat(apply(back).message()).contains("the cluster is at 1.32");
        assertThat(tofu.appliedChanges)
                .isNotEmpty()
                .noneMatch(addresses -> addresses.contains(ScriptedTerraform.GROUP));
    }

    @Test
    void aChangeThatALaterStepWouldIncludeIsFoundBeforeTheFirst() {
        begin(shop());
        alongWith(ScriptedTerraform.GROUP, "aws_iam_role.nodes", plan -> true);

        assertThat(preflight(upgrade())).singleElement().satisfies(finding -> {
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.summary())
                    .isEqualTo("aws_iam_role.nodes would change along with aws_eks_node_group.general.");
        });
    }

    @Test
    void theCodeIsPlannedAgainBeforeALaterControlPlaneUpgrade() {
        begin(shop());
        Trial trial = upgrade(SETTINGS, "1.34", Strategy.LOCKSTEP);
        trial.apply(trial.options(RunOptions.Extent.ONE_STAGE), tofu.before(Interceptor.Call::proceed), () -> false);
        alongWith(ScriptedTerraform.GROUP, "aws_iam_role.nodes", plan -> true);

        assertThat(preflight(trial)).singleElement().matches(Finding::blocks);
    }

    @Test
    void aStageThatIsPastItsControlPlaneUpgradeIsResumedWithoutDryPlans() {
        begin(shop());
        Trial trial = upgrade(SETTINGS, "1.34", Strategy.LOCKSTEP);
        trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                tofu.before(Interceptor.Call::proceed),
                () -> tofu.appliedChanges.size() > 1);
        tofu.commands.clear();

        assertThat(trial.world.controlPlane()).hasToString("1.33");
        assertThat(preflight(trial)).isEmpty();
        assertThat(tofu.commands).isEmpty();
    }

    @Test
    void anUpdateThatOnlyFollowsFromThePendingUpgradeDoesNotBlock() {
        begin(shop());
        alongWith(
                ScriptedTerraform.GROUP,
                "aws_iam_openid_connect_provider.this",
                plan -> plan.contains("\"version\":\"1.33\""));

        assertThat(preflight(upgrade()))
                .singleElement()
                .extracting(Finding::severity)
                .isEqualTo(Severity.WARNING);
    }

    @Test
    void mayChangeNeverCoversAReplacementOfNodes() {
        begin(shop());
        alongWith(ScriptedTerraform.GROUP, "aws_autoscaling_group.batch", plan -> true);

        assertThat(preflight(upgrade())).singleElement().satisfies(finding -> {
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.summary()).startsWith("aws_autoscaling_group.batch would replace its nodes");
        });
    }

    @Test
    void overwriteBlocksAnAddonThatWasEditedInTheCluster() {
        begin(shop().with(AddonSpec.managed(DefaultAddon.VPC_CNI).setting("env.WARM_IP_TARGET", "5")));
        Trial trial = upgrade();

        assertThat(preflight(trial)).singleElement().satisfies(finding -> {
            assertThat(finding.rule()).isEqualTo(RuleId.TF_OVERWRITES_ADDON);
            assertThat(finding.summary()).contains("aws_eks_addon.vpc-cni", "env.WARM_IP_TARGET");
        });
        assertThat(catchThrowableOfType(UpshiftException.class, () -> apply(trial))
                        .problem()
                        .findings())
                .extracting(Finding::rule)
                .containsExactly(RuleId.TF_OVERWRITES_ADDON);
    }

    @Test
    void overwriteLosesNothingThatTheConfigurationValuesHold() {
        begin(shop().with(AddonSpec.managed(DefaultAddon.VPC_CNI)
                .setting("env.WARM_IP_TARGET", "5")
                .configurationValues("env: {WARM_IP_TARGET: '5'}")));

        assertThat(preflight(upgrade())).isEmpty();
    }

    @Test
    void manualStepsNameTheInputsOfTheModuleAndATarget() {
        begin(shop());
        List<String> lines = upgrade("terraform: {folder: .}", "1.33", Strategy.LOCKSTEP)
                .saved()
                .plan()
                .actions(Action.Handoff.class)
                .flatMap(step -> step.edit().stream())
                .toList();

        assertThat(lines)
                .contains(
                        "  kubernetes_version = \"1.33\"  # cluster_version before v21",
                        "  terraform apply -target='module.eks.aws_eks_cluster.this'",
                        "  terraform apply -target='module.eks.module.eks_managed_node_group[\"general\"].aws_eks_node_group.this'")
                .doesNotContain("Then run terraform apply.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {other-*: v}               | names no managed node group
            {general*: v, '*0000001': w} | patterns of the same length
            """)
    void aPatternMustMatchANodeGroupWithoutDoubt(String entries, String complaint) {
        begin(shop());

        assertThatThrownBy(() ->
                        upgrade(SETTINGS.replace("general-*: cluster_version", entries), "1.33", Strategy.LOCKSTEP))
                .hasMessageContaining(complaint);
    }
}
