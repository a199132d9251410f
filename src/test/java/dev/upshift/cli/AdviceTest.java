package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Durations;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What reports lead with, whom they name as an owner, and how long they say that a plan takes. */
class AdviceTest {
    private static final String CHECK = "check --sandbox box --to 1.33 --as-of 2026-12-01";
    private static final String PLAN = "plan upgrade --sandbox box --to 1.34 --save plan.json --as-of 2026-12-01";

    @TempDir
    private Path folder;

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("general").nodes(3));
    }

    private Shell withLoneDatabases() {
        ClusterSpec spec = shop();
        for (int team = 10; team < 22; team++) {
            spec = spec.with(WorkloadSpec.statefulSet("team-" + team, "db-" + team)
                    .replicas(1)
                    .zonalVolumes());
        }
        return new Shell(folder).withSandbox(spec);
    }

    @Test
    void outagesComeFirstAndLowStakesGetOneLine() {
        String brief = withLoneDatabases().run(CHECK).expect(0).out();

        assertThat(brief.lines().filter(line -> line.startsWith("warning")).findFirst())
                .contains("warning  single-replica (12)");
        assertThat(brief)
                .contains("- And 4 more.", "warning  support-ending (1): shop", "--all")
                .doesNotContain("extended support");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "markdown"})
    void flagsShowMoreOrLess(String format) {
        Shell shell = withLoneDatabases();
        String check = CHECK + " -o " + format;

        assertThat(shell.run(check + " --all").out())
                .contains("db-10", "db-21", "extended support")
                .doesNotContain("not shown");
        assertThat(shell.run(check + " --rule support-ending").out())
                .contains("extended support")
                .doesNotContain("db-10");
        assertThat(shell.run(check + " --namespace team-21,team-20").out())
                .contains("db-20", "db-21", "not shown in full")
                .doesNotContain("db-10", "support-ending");
    }

    @Test
    void aFilterHidesNothingFromJsonOrFromTheExitCode() {
        Shell shell = withLoneDatabases();

        assertThat(shell.run(CHECK + " -o json --namespace none").json())
                .isEqualTo(shell.run(CHECK + " -o json").json());
        shell.run(CHECK + " --namespace none --fail-on warning").expect(3);
        assertThat(shell.run(CHECK + " --rule single-replicas").expect(2).error())
                .contains("Did you mean single-replica?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alpha.eksctl.io/cluster-name        | shop            | eksctl         | metadata.version: "1.34"
            aws:cloudformation:stack-name       | platform        | CloudFormation | Version: "1.34"
            crossplane-kind                     | cluster         | Crossplane     | spec.forProvider.version: "1.34"
            services.k8s.aws/controller-version | eks-v1          | ACK            | spec.version: "1.34"
            """)
    void anOwnerIsNamedWithTheValuesToSetUnlessTheSettingsNameIt(String tag, String value, String owner, String field) {
        Shell shell = new Shell(folder).withSandbox(shop().tag(tag, value));

        assertThat(ownership(shell.run("check --sandbox box --to 1.34 -o json").json()))
                .singleElement()
                .asString()
                .contains("owned by " + owner, field);
        assertThat(ownership(shell.run(PLAN + " -o json").json()))
                .singleElement()
                .asString()
                .contains("owned by " + owner, field, "for add-on kube-proxy");

        shell.write("upshift.yaml", "owners: [{object: Cluster/shop, owner: " + owner.toLowerCase(Locale.ROOT) + "}]");
        JsonNode plan = shell.run(PLAN + " -o json").expect(0).json();
        assertThat(ownership(plan)).isEmpty();
        assertThat(plan.findValues("edit").toString().replace("\\", "")).contains(field);
    }

    @Test
    void aClassicCdkClusterIsKnownByItsNodeGroups() {
        GroupSpec group = GroupSpec.named("general")
                .tag("aws:cloudformation:stack-name", "Platform")
                .tag("aws:cloudformation:logical-id", "ClusterNodegroupGeneralDA0920A3");
        Shell shell = new Shell(folder)
                .withSandbox(ClusterSpec.cluster("shop", "1.32").with(group));

        assertThat(ownership(shell.run(PLAN + " -o json").json()))
                .singleElement()
                .asString()
                .contains(
                        "Cluster shop, Nodegroup general: owned by the CDK (stack Platform)",
                        "KubernetesVersion.V1_34",
                        "releaseVersion");
    }

    @ParameterizedTest
    @CsvSource({"demo, lockstep", "demo, skew", "controllers, lockstep", "basic, offline"})
    void aPlanAndItsRehearsalGiveOneTimeEstimate(String scenario, String strategy) {
        Shell shell = new Shell(folder);
        shell.run("sandbox create box --scenario " + scenario).expect(0);
        String summary = shell.run(PLAN + " --strategy " + strategy).expect(0).out();
        String estimate = Json.MAPPER
                .readTree(shell.read("plan.json"))
                .path("costs")
                .valueStream()
                .filter(cost -> cost.path("strategy").asString().equals(strategy))
                .findFirst()
                .orElseThrow()
                .path("time")
                .asString();

        assertThat(summary).contains(", about " + Durations.roughly(Durations.parse(estimate)));
        assertThat(shell.run("rehearse plan.json -o json")
                        .expect(0)
                        .json()
                        .path("took")
                        .asString())
                .isEqualTo(estimate);
    }

    @Test
    void aRehearsalThatNeedsLongerThanTheEstimateSaysSo() {
        Shell shell = new Shell(folder)
                .withSandbox(shop().with(WorkloadSpec.deployment("shop", "web").replicas(3)));
        shell.run(PLAN).expect(0);
        Function<String, Duration> took = flags -> Durations.parse(shell.run("rehearse plan.json -o json" + flags)
                .json()
                .at("/stages/0/modelled")
                .asString());

        assertThat(took.apply(" --fault slow-pulls")).isGreaterThan(took.apply(""));
    }

    @ParameterizedTest
    @CsvSource({
        "--partition aws-us-gov, aws-us-gov, ec2.amazonaws.com",
        "--region cn-north-1, aws-cn, ec2.amazonaws.com.cn"
    })
    void thePolicyIsPrintedForThePartition(String flag, String partition, String ec2) {
        String policy = new Shell(folder)
                .run("iam-policy --apply --only iam " + flag)
                .expect(0)
                .out();

        assertThat(policy)
                .contains("arn:" + partition + ":eks:", '"' + ec2 + '"')
                .doesNotContain("arn:aws:");
    }

    @Test
    void theRolesThatMayBePassedCanBeNamed() {
        Shell shell = new Shell(folder);
        String role = "arn:aws:iam::111122223333:role/eks-*";

        assertThat(shell.run("iam-policy --apply --partition aws --pass-role " + role)
                        .expect(0)
                        .out())
                .contains(role);
        shell.run("iam-policy --apply --partition aws-cn --pass-role " + role).expect(2);
        shell.run("iam-policy --partition aws-cn --region us-east-1").expect(2);
        shell.run("iam-policy --partition china").expect(2);
    }

    private static List<String> ownership(JsonNode document) {
        return document.path("findings")
                .valueStream()
                .filter(finding -> finding.path("rule").asString().equals("owned-elsewhere"))
                .map(finding -> finding.path("summary").asString() + " "
                        + finding.path("fix").asString())
                .toList();
    }
}
