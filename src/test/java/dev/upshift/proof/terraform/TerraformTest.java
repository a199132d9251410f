package dev.upshift.proof.terraform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.app.PlanService;
import dev.upshift.cli.Shell;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ExitCode;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.TerraformPort;
import dev.upshift.proof.fixture.ScriptedTerraform;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.store.SettingsFile;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class TerraformTest {
    private static final String VALUES =
            "cluster_version = \"1.32\"\nnode_version = \"1.32\"\nmin_size = 1\ndesired_size = 2\n";
    private static final String SETTINGS = """
            terraform:
              folder: .
              program: ./tofu
              workspace: prod
              varFiles: [prod.tfvars]
              valuesFile: prod.tfvars
              variables:
                cluster: cluster_version
                nodegroups:
                  general: {version: node_version, minSize: min_size, desiredSize: desired_size}
                addons: {kube-proxy: kube-proxy}
            """;

    @TempDir
    private Path folder;

    private Sandbox sandbox;
    private ScriptedTerraform tofu;
    private Shell module;

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general").sizes(1, 4, 2))
                .without(DefaultAddon.COREDNS)
                .without(DefaultAddon.VPC_CNI)
                .quirks(Quirks.NONE)
                .timings(Timings.BRISK);
    }

    @BeforeEach
    void makeTheModule() {
        begin("module");
    }

    private void begin(String name) {
        sandbox = Sandbox.of(shop());
        tofu = new ScriptedTerraform(sandbox, folder.resolve(name));
        module = new Shell(folder.resolve(name));
        module.write("prod.tfvars", VALUES);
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

    private Trial upgrade(String to) {
        return trial(SETTINGS, planning -> planning.upgrade(KubeVersion.parse(to), Strategy.LOCKSTEP));
    }

    private Outcome apply(Trial trial) {
        return trial.applyAll(tofu.before(Interceptor.Call::proceed));
    }

    private long applies() {
        return tofu.commands.stream()
                .filter(command -> command.contains(" apply "))
                .count();
    }

    private Problem refusalOf(Trial trial) {
        Problem problem =
                catchThrowableOfType(UpshiftException.class, () -> apply(trial)).problem();
        assertThat(trial.world.controlPlane()).hasToString("1.32");
        return problem;
    }

    @ParameterizedTest
    @CsvSource({"LOCKSTEP, 2", "SKEW, 1", "OFFLINE, 2"})
    void everyVersionChangesThroughTerraformAndLasts(Strategy strategy, int rolls) {
        Trial trial = trial(SETTINGS, planning -> planning.upgrade(KubeVersion.parse("1.34"), strategy));

        Outcome outcome = apply(trial);

        assertThat(outcome.message()).contains("the cluster is at 1.34", "Commit ", "prod.tfvars");
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
        assertThat(trial.monitor.changesMade())
                .noneMatch(change -> change.contains("Version") || change.contains("updateAddon"));
        assertThat(applies())
                .isEqualTo(2
                        + rolls
                        + trial.saved().plan().actions(Action.UpdateAddon.class).count());
        assertThat(module.read("prod.tfvars")).startsWith(VALUES.replace("1.32", "1.34") + "kube-proxy = \"v1.34.");
        assertThat(trial.world.groups().get(0).scaling()).isEqualTo(new Nodegroup.Scaling(1, 4, 2));
        assertThat(tofu.commands)
                .allMatch(command -> command.startsWith("prod . "))
                .anyMatch(command -> command.matches(".* plan .*-out=\\.upshift/.* -target=aws_eks_cluster.this .*"));
        assertThat(folder.resolve("module/.upshift").toFile().list()).containsExactly(".gitignore");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollbackLeavesTheOldValues(boolean oneVariable) {
        String settings = oneVariable ? SETTINGS.replace("node_version", "cluster_version") : SETTINGS;
        String values = oneVariable ? VALUES.replace("node_version", "unused") : VALUES;
        module.write("prod.tfvars", values);
        apply(trial(settings, planning -> planning.upgrade(KubeVersion.parse("1.33"), Strategy.LOCKSTEP)));

        Trial back = trial(settings, planning -> planning.rollback(null));

        assertThat(apply(back).message()).contains("the cluster is at 1.32", "Commit ");
        assertThat(module.read("prod.tfvars")).startsWith(values + "kube-proxy = \"v1.32.");
    }

    @ParameterizedTest
    @CsvSource({"apply, 6", "keepValues, 2"})
    void killedAroundEachChangeItEndsAlikeOnACheckoutWithoutTheValues(String change, int moments) {
        for (int moment = 0; moment < moments; moment++) {
            begin("at-" + moment);
            Trial trial = upgrade("1.33");
            KillSwitch kill = new KillSwitch(moment);
            assertThatThrownBy(() -> trial.applyAll(tofu.before(call ->
                            (call.isTo(TerraformPort.class) && call.name().equals(change))
                                            || kill.killedAt().isPresent()
                                    ? kill.intercept(call)
                                    : call.proceed())))
                    .isInstanceOf(KillSwitch.Killed.class);
            if (kill.killedAt().orElseThrow().startsWith("after apply")) {
                tofu.serveOrphan();
            }
            module.write("prod.tfvars", VALUES);

            assertThat(apply(trial).kind()).isEqualTo(Outcome.Kind.FINISHED);
            assertThat(applies()).isEqualTo(3);
            assertThat(module.read("prod.tfvars")).startsWith(VALUES.replace("1.32", "1.33") + "kube-proxy = \"v1.33.");
        }
    }

    @Test
    void aStalePlanOrABusyClusterIsPlannedAgain() {
        tofu.fail("apply", "Saved plan is stale", "");
        tofu.fail("apply", "updating EKS Cluster (shop) version: ResourceInUseException", "");

        assertThat(apply(upgrade("1.33")).kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(tofu.commands)
                .filteredOn(command -> command.contains("-target=aws_eks_cluster"))
                .hasSize(3);
    }

    @Test
    void aLockIsNamedAndNeverBroken() {
        tofu.fail(
                "plan",
                "Error acquiring the state lock",
                "Lock Info:\n  ID:        9db590f1\n  Operation: OperationTypeApply\n  Who:       ci@runner\n  Created:   2026-12-01\n");

        Problem problem = refusalOf(upgrade("1.33"));

        assertThat(problem.reason()).isEqualTo(Reason.LOCK_HELD);
        assertThat(problem.message() + problem.fix())
                .contains("ci@runner", "TF_WORKSPACE=prod", "force-unlock 9db590f1");
        assertThat(tofu.commands).noneMatch(command -> command.contains("unlock") || command.contains("-lock=false"));
    }

    @Test
    void aFailureShowsNoDetail() {
        tofu.fail("apply", "AccessDenied", "var.password is CANARY");

        assertThat(refusalOf(upgrade("1.33")).toString())
                .contains("AccessDenied")
                .doesNotContain("CANARY");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /values/root_module/resources/0/values | arn                  | arn:other | does not contain the control plane
            /resource_changes/0/change/after       | role_arn             | other     | also changes role_arn
            /resource_changes/0/change/after       | force_update_version | true      | does not force any update
            /resource_changes/0/change/after       | version              | 1.34      | not 1.33
            /resource_changes/0                    | address              | aws_vpc.a | would change along with
            """)
    void aPlanThatIsNotTheStepIsNotApplied(String pointer, String field, String value, String complaint) {
        tofu.tamperWith(shown -> {
            if (shown.at(pointer) instanceof ObjectNode part) {
                part.put(field, value);
            }
        });

        Problem problem = refusalOf(upgrade("1.33"));

        assertThat(problem.reason().exitCode()).isEqualTo(ExitCode.BLOCKED);
        assertThat(problem.toString()).contains(complaint);
        assertThat(applies()).isZero();
        assertThat(module.read("prod.tfvars")).isEqualTo(VALUES);
    }

    @Test
    void whatIsNotAVariableIsHandedOffAndOfflineNeedsTheSizes() {
        String settings = SETTINGS.replaceFirst("\\{version: node_version.*", "{}");

        assertThat(trial(settings, planning -> planning.upgrade(KubeVersion.parse("1.33"), Strategy.LOCKSTEP))
                        .saved()
                        .plan()
                        .actions(Action.Handoff.class))
                .singleElement()
                .satisfies(
                        handoff -> assertThat(handoff.edit())
                                .contains(
                                        "  version = \"1.33\"",
                                        "  terraform apply -target='module.eks.module.eks_managed_node_group[\"general\"].aws_eks_node_group.this'"));
        assertThat(catchThrowableOfType(
                                UpshiftException.class,
                                () -> trial(
                                        settings,
                                        planning -> planning.upgrade(KubeVersion.parse("1.33"), Strategy.OFFLINE)))
                        .problem()
                        .findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.fix()).contains("minSize and desiredSize"));
    }

    @Test
    void aSandboxNeverRunsTheUsersTerraform() {
        module.withSandbox(shop()).write("upshift.yaml", SETTINGS);

        module.run("plan upgrade --sandbox box --to 1.33 --save plan.json --as-of 2026-01-01")
                .expect(0);
        assertThat(module.run("show plan.json").out())
                .contains("# cluster_version = \"1.33\"", "upshift terraform guard -");
        module.run("apply plan.json --yes").expect(0);

        assertThat(folder.resolve("module/asked")).doesNotExist();
        assertThat(module.read("prod.tfvars")).isEqualTo(VALUES);
    }

    @Test
    void aTaggedClusterWithoutSettingsIsToldTheValuesAtTheEnd() {
        module.withSandbox(shop().tag("ManagedBy", "Terraform"));

        assertThat(module.run("plan upgrade --sandbox box --to 1.34 --save plan.json")
                        .expect(0)
                        .out())
                .contains("tf-unconfigured");
        assertThat(module.run("apply plan.json --yes --all-stages")
                        .expect(0)
                        .out()
                        .replaceAll("\\s+", " "))
                .contains(
                        "for the cluster, version = \"1.34\"",
                        "for node group general, version = \"1.34\"",
                        "addon_version = \"v1.34.");
    }
}
