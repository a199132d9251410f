package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.sandbox.Scenario;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** {@code plan controller}, and controllers within {@code plan upgrade}, as a user types them. */
class ControllerCommandsTest {
    private static final String PLAN = "plan controller --sandbox box --name ";

    @TempDir
    private Path folder;

    private Shell shell(ClusterSpec spec) {
        return new Shell(folder).withSandbox(spec);
    }

    private static List<String> upgradesIn(JsonNode plan) {
        return plan.path("steps")
                .valueStream()
                .map(step -> step.path("action"))
                .filter(action -> action.path("type").asString().equals("upgrade-controller"))
                .map(action ->
                        action.path("name").asString() + " " + action.path("to").asString() + " "
                                + action.at("/chart/version").asString())
                .toList();
    }

    @Test
    void theScenarioReachesTheTargetWithOnePlanAndOneApply() {
        Shell shell = shell(Scenario.CONTROLLERS.spec());

        assertThat(upgradesIn(shell.run("plan upgrade --sandbox box --to 1.36 --save p.json -o json")
                        .expect(0)
                        .json()))
                .containsExactly("karpenter 1.14.1 1.14.1");
        assertThat(shell.run("show p.json").expect(0).out())
                .contains("--reset-values")
                .doesNotContain(" --reuse-values");
        shell.run("rehearse p.json --sandbox box").expect(0);
        shell.run("apply p.json --yes --all-stages").expect(0);
        shell.run("verify --sandbox box --plan p.json").expect(0);
    }

    @ParameterizedTest
    @CsvSource({
        "karpenter --to 1.8, karpenter 1.8.8 1.8.8",
        "karpenter --to v1.9.0-rc.1, karpenter 1.9.0-rc.1 1.9.0-rc.1",
        "karpenter, karpenter 1.15.0 1.15.0",
        "aws-load-balancer-controller --to 2.17, aws-load-balancer-controller 2.17.1 1.17.1",
        "aws-load-balancer-controller, aws-load-balancer-controller 3.6.0 3.6.0"
    })
    void theReleaseAndItsChartArePinned(String asked, String pinned) {
        assertThat(upgradesIn(shell(Scenario.CONTROLLERS.spec())
                        .run(PLAN + asked + " -o json")
                        .expect(0)
                        .json()))
                .containsExactly(pinned);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "karpenter --to 1.1 | 2 | would be a downgrade",
                "karpenter --to 1.2.1 | 2 | nothing to upgrade",
                "karpenter --to 7.0 | 2 | not a release that Upshift knows",
                "karpenter --to 1.9.99 | 2 | is not available",
                "karpenter --to soon | 2 | is not a version",
                "karpenter --to 1.8.4 | 3 | a release to avoid",
                "istio | 2 | Name one of",
                "aws-load-balancer-controller --test-provisioning | 2 | needs Karpenter"
            })
    void whatCannotBeDoneIsRefusedAndNothingIsSaved(String asked, int exit, String said) {
        assertThat(shell(Scenario.CONTROLLERS.spec())
                        .run(PLAN + asked + " --save p.json")
                        .expect(exit)
                        .error())
                .contains(said);
        assertThat(folder.resolve("p.json")).doesNotExist();
    }

    @Test
    void verifyingAPlanThatWasNotAppliedFindsTheOldRelease() {
        Shell shell = shell(Scenario.CONTROLLERS.spec());
        shell.run(PLAN + "karpenter --to 1.9 --save p.json").expect(0);

        assertThat(shell.run("verify --sandbox box --plan p.json").expect(3).out())
                .contains("1.2.1");
        shell.run("apply p.json --yes").expect(0);
        shell.run("verify --sandbox box --plan p.json").expect(0);
    }

    @Test
    void notesThatTouchTheClusterAreWarnings() {
        Shell shell = shell(Scenario.CONTROLLERS
                .spec()
                .with(WorkloadSpec.deployment("apps", "steady")
                        .replicas(0)
                        .nodeSelector("karpenter.sh/capacity-type", "on-demand")));

        assertThat(shell.run(PLAN + "karpenter --to 1.9 -o json")
                        .expect(0)
                        .json()
                        .path("findings")
                        .valueStream()
                        .filter(finding -> finding.path("severity").asString().equals("warning"))
                        .map(finding -> finding.path("summary").asString()))
                .singleElement()
                .asString()
                .contains("karpenter 1.6", "Deployment apps/steady");
    }

    @Test
    void fromBeforeV1TheMigrationIsHandedOffAndChecked() {
        Shell shell = shell(ClusterSpec.cluster("old", "1.30")
                .with(GroupSpec.named("system"))
                .with(ControllerSpec.karpenter("0.37.8", "system")));

        JsonNode plan = shell.run(PLAN + "karpenter --to 1.9 --save p.json -o json")
                .expect(0)
                .json();

        assertThat(plan.path("steps")
                        .valueStream()
                        .map(step -> step.at("/action/goal/type").asString(""))
                        .filter(type -> !type.isEmpty()))
                .containsExactly("component", "karpenter-migrated");
        shell.run("rehearse p.json --sandbox box").expect(0);
        shell.run("apply p.json --yes").expect(5);
    }

    @Test
    void anotherComponentIsHandedOffUnlessTheSettingsGiveItsChart() {
        Shell shell = shell(ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("system"))
                .with(ControllerSpec.of(
                        "cluster-autoscaler", "registry.example/cluster-autoscaler:v1.32.1", "9.46.0")));
        assertThat(shell.run("plan upgrade --sandbox box --to 1.33").expect(0).out())
                .contains("cluster-autoscaler at 1.33");

        shell.write(
                "upshift.yaml",
                "charts: {cluster-autoscaler: {repository: 'https://charts.example', versions: {1.33.0: 9.50.0}}}");

        assertThat(upgradesIn(shell.run("plan upgrade --sandbox box --to 1.33 --save p.json -o json")
                        .expect(0)
                        .json()))
                .containsExactly("cluster-autoscaler 1.33.0 9.50.0");
        shell.run("apply p.json --yes").expect(0);
    }
}
