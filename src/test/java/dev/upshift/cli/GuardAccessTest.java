package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.store.Json;
import dev.upshift.terraform.Plans;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The guard blocks lockouts and the loss of data, and stays quiet about what an ordinary upgrade brings along. */
class GuardAccessTest {
    private static final String IT = "some.resource";
    private static final String ADMIN = "arn:aws:iam::111122223333:role/admin";
    private static final String NODES = "arn:aws:iam::111122223333:role/nodes";
    private static final String BOTH =
            "- {rolearn: '" + ADMIN + "', groups: [masters]}\n- {rolearn: '" + NODES + "', groups: [nodes]}\n";

    private Shell shell;

    @BeforeEach
    void openAShell(@TempDir Path folder) {
        shell = new Shell(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "aws-auth-destroyed, tf-destroy",
        "oidc-provider-replaced, tf-replace",
        "al2-group-to-1-33, amazon-linux-2"
    })
    void knownAccidentsAreBlocked(String name, String rule) throws IOException {
        assertThat(guard(Files.readString(Plans.file(name))))
                .filteredOn(found -> found.startsWith("blocker"))
                .containsExactly("blocker " + rule);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    aws_eks_access_entry              | {}                                                             | true
    aws_eks_access_policy_association | {}                                                             | true
    aws_eks_pod_identity_association  | {}                                                             | true
    aws_kms_key                       | {}                                                             | true
    aws_efs_file_system               | {}                                                             | true
    aws_autoscaling_group             | {}                                                             | true
    kubernetes_config_map_v1_data     | {metadata: [{name: aws-auth, namespace: kube-system}]}         | true
    kubernetes_config_map_v1          | {metadata: [{name: aws-auth, namespace: demo}]}                | false
    kubernetes_manifest               | {manifest: {kind: ConfigMap, metadata: {name: aws-auth}}}      | true
    kubectl_manifest                  | {yaml_body: 'kind: CustomResourceDefinition'}                  | true
    kubectl_manifest                  | {yaml_body: 'kind: Service'}                                   | false
    aws_subnet                        | {id: subnet-1}                                                 | true
    aws_subnet                        | {id: subnet-2}                                                 | false
    aws_subnet                        | {id: subnet-2, tags: {karpenter.sh/discovery: prod}}           | true
    aws_security_group_rule           | {security_group_id: sg-1, from_port: 443, to_port: 443}        | true
    aws_security_group_rule           | {security_group_id: sg-1, from_port: 22, to_port: 22}          | false
    aws_security_group_rule           | {security_group_id: sg-2, protocol: '-1'}                      | false
    aws_iam_role_policy               | {role: nodes}                                                  | true
    aws_iam_role_policy               | {role: reports}                                                | false
    aws_iam_role_policy_attachment    | {policy_arn: 'arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy'}   | true
    aws_cloudwatch_log_group          | {name: /aws/eks/prod/cluster}                                  | true
    aws_cloudwatch_log_group          | {name: /aws/lambda/report}                                     | false
    """)
    void aDestroyIsBlockedIfTheClusterOrItsDataDependOnTheResource(String type, String before, boolean blocks) {
        Plans plan = with(cluster(), IT, type, "delete", before, "{}");

        assertThat(guard(plan)).containsExactly(blocks ? "blocker tf-destroy" : "warning tf-other-destroy");
        assertThat(guard(plan, "--allow-destroy", IT)).containsExactly("info tf-allowed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    aws_eks_cluster | {access_config: [{authentication_mode: X}]}  | API_AND_CONFIG_MAP | API                | true
    aws_eks_cluster | {access_config: [{authentication_mode: X}]}  | CONFIG_MAP         | API_AND_CONFIG_MAP | false
    aws_eks_cluster | {vpc_config: [{endpoint_public_access: X}]}  | true               | false              | true
    aws_eks_cluster | {vpc_config: [{endpoint_private_access: X}]} | false              | true               | false
    aws_eks_cluster | {vpc_config: [{public_access_cidrs: [X]}]}   | 0.0.0.0/0          | 192.0.2.0/24       | true
    aws_eks_cluster | {vpc_config: [{public_access_cidrs: [X]}]}   | 192.0.2.128/25     | 192.0.2.0/25       | true
    aws_eks_cluster | {vpc_config: [{public_access_cidrs: [X]}]}   | 192.0.2.128/25     | 192.0.2.0/24       | false
    aws_eks_cluster | {vpc_config: [{public_access_cidrs: [X]}]}   | 192.0.2.128/25     | 0.0.0.0/0          | false
    aws_eks_access_entry            | {kubernetes_groups: [X]}     | admins, viewers    | viewers            | true
    aws_eks_access_entry            | {kubernetes_groups: [X]}     | viewers            | admins, viewers    | false
    aws_iam_openid_connect_provider | {client_id_list: [X]}        | sts.amazonaws.com  | other              | true
    aws_kms_key                     | {is_enabled: X}              | true               | false              | true
    aws_kms_key                     | {policy: 'POLICY'}           | 111122223333       | role/a             | true
    aws_kms_key_policy              | {policy: 'POLICY'}           | role/a             | role/b             | true
    aws_kms_key                     | {policy: 'POLICY'}  | 111122223333", "role/a | arn:aws:iam::111122223333:root | false
    aws_iam_role     | {name: nodes, assume_role_policy: 'POLICY'} | role/a             | role/b             | true
    aws_iam_role     | {name: other, assume_role_policy: 'POLICY'} | role/a             | role/b             | false
    aws_iam_role     | {name: other, assume_role_policy: 'POLICY'} | eks.amazonaws.com  | role/b             | true
    aws_cloudwatch_log_group | {name: /aws/eks/prod/cluster, retention_in_days: X} | 0  | 7                  | true
    aws_cloudwatch_log_group | {name: /aws/eks/prod/cluster, retention_in_days: X} | 7  | 0                  | false
    """)
    void anEditIsBlockedIfItTakesAccessOrDataAway(String type, String shape, String from, String to, boolean blocks) {
        String arguments =
                shape.replace("POLICY", "{\"Statement\": {\"Effect\": \"Allow\", \"Principal\": {\"AWS\": [\"X\"]}}}");
        Plans plan = with(cluster(), IT, type, "update", arguments.replace("X", from), arguments.replace("X", to));

        assertThat(guard(plan, "--allow-destroy", IT)).isEqualTo(blocks ? List.of("blocker tf-locks-out") : List.of());
        assertThat(guard(plan, "--allow-update", IT)).isEqualTo(blocks ? List.of("info tf-allowed") : List.of());
    }

    @Test
    void awsAuthMayLoseOnlyWhatAnAccessEntryReplaces() {
        String nodesOnly = BOTH.substring(BOTH.indexOf('\n') + 1);

        assertThat(guard(awsAuth(nodesOnly))).containsExactly("blocker tf-locks-out");
        assertThat(guard(awsAuth(BOTH.replace("masters", "viewers")))).containsExactly("blocker tf-locks-out");
        assertThat(guard(awsAuth(BOTH + "  broken: ["))).containsExactly("blocker tf-locks-out");
        assertThat(guard(awsAuth("---\n" + BOTH + "- {rolearn: new}"))).isEmpty();
        assertThat(guard(withEntry(awsAuth(nodesOnly), ADMIN.replace("role/", "role/team/"))))
                .isEmpty();
        assertThat(guard(awsAuth("").set(IT, "after_unknown/data", "true")))
                .containsExactly("warning tf-unknown-value");
        assertThat(guard(awsAuth("").set(Plans.CLUSTER, "before/access_config", "[{'authentication_mode':'API'}]")))
                .isEmpty();
    }

    @Test
    void awsAuthMayBeTurnedOffOnceEveryoneHasAnAccessEntry() {
        Plans plan = withEntry(awsAuth(BOTH), ADMIN)
                .set(IT, "actions", "['no-op']")
                .set(Plans.CLUSTER, "actions", "['update']")
                .set(Plans.CLUSTER, "before/access_config", "[{'authentication_mode':'API_AND_CONFIG_MAP'}]")
                .set(Plans.CLUSTER, "after/access_config", "[{'authentication_mode':'API'}]")
                .set(Plans.CLUSTER, "after/vpc_config", "[]");

        assertThat(guard(plan)).containsExactly("blocker tf-locks-out");
        assertThat(guard(withEntry(plan, NODES))).isEmpty();
    }

    @Test
    void aLockedOutPrincipalIsNamedUnlessItIsSensitive() {
        assertThat(shell.typing(awsAuth("").toString())
                        .run("terraform guard -")
                        .expect(3)
                        .out())
                .contains(ADMIN, NODES);
        assertThat(shell.typing(awsAuth("")
                                .set(IT, "before_sensitive/data/mapRoles", "true")
                                .toString())
                        .run("terraform guard -")
                        .expect(3)
                        .out())
                .contains("(sensitive)")
                .doesNotContain(ADMIN);
    }

    @ParameterizedTest
    @CsvSource({"AL2_ARM_64, 1.33, blocker", "AL2_x86_64, 1.32, warning", "AL2023_x86_64_STANDARD, 1.33,"})
    void amazonLinux2CannotFollowTheControlPlane(String type, String version, @Nullable String severity) {
        Plans plan = Plans.upgrade()
                .version(Plans.GROUP, "1.32", version)
                .set(Plans.GROUP, "after/ami_type", "'" + type + "'");

        assertThat(guard(plan))
                .filteredOn(found -> found.endsWith("amazon-linux-2"))
                .isEqualTo(Stream.ofNullable(severity)
                        .map(grade -> grade + " amazon-linux-2")
                        .toList());
    }

    @Test
    void kubeProxyKeepsToTheSkewPolicy() {
        String old = "v1.29.1-eksbuild.1";

        assertThat(guard(Plans.noOp().version(Plans.PROXY, old, "v1.33.3-eksbuild.4")))
                .containsExactly("blocker kube-proxy-skew");
        assertThat(guard(Plans.upgrade().version(Plans.PROXY, old, old))).contains("blocker kube-proxy-skew");
    }

    @Test
    void anUpgradeThroughTheModuleWarnsOnlyOfItsNodesAndItsUnpinnedAddons() {
        Plans plan = Plans.upgrade().add("module.eks.time_sleep.this[0]", "time_sleep", "create", "delete");
        for (String addon : List.of("coredns", "vpc-cni", "aws-ebs-csi-driver")) {
            String name = "{addon_name: " + addon + "}";
            with(plan, addon, "aws_eks_addon", "update", name, name).set(addon, "after_unknown/addon_version", "true");
        }
        with(plan, IT, "aws_iam_openid_connect_provider", "update", "{thumbprint_list: [a]}", "{}")
                .set(IT, "after_unknown/thumbprint_list", "true");
        drift(plan, "aws_iam_role.a", "{tags: null}", "{tags: {}}");
        drift(plan, "aws_iam_role.b", "{managed_policy_arns: []}", "{managed_policy_arns: [a]}");

        assertThat(guard(plan)).containsExactlyInAnyOrder("warning tf-replaces-nodes", "warning tf-unknown-value");
    }

    @ParameterizedTest
    @CsvSource({"update, 1", "no-op, 0"})
    void driftIsReportedIfTheApplyMayUndoIt(String action, int warnings) {
        Plans plan =
                drift(Plans.noOp(), IT, "{description: a}", "{description: b}").add(IT, "aws_iam_role", action);
        plan.tree().set("resource_changes", plan.tree().remove("resource_changes"));

        assertThat(guard(plan)).isEqualTo(Collections.nCopies(warnings, "warning tf-drift"));
    }

    @Test
    void anInstanceRefreshReplacesNodes() {
        String group = "{instance_refresh: [{strategy: Rolling}], launch_template: [{version: '%s'}], max_size: %s}";

        assertThat(guard(with(
                        Plans.noOp(),
                        IT,
                        "aws_autoscaling_group",
                        "update",
                        group.formatted(1, 3),
                        group.formatted(2, 3))))
                .containsExactly("warning tf-replaces-nodes");
        assertThat(guard(with(
                        Plans.noOp(),
                        IT,
                        "aws_autoscaling_group",
                        "update",
                        group.formatted(1, 3),
                        group.formatted(1, 4))))
                .isEmpty();
    }

    @Test
    void aShellReadsTheTargetListAsTheAddresses() throws IOException, InterruptedException {
        String address =
                "module.eks.module.eks_managed_node_group[\"it's a $group with a long name\"].aws_eks_node_group.this[0]";
        Plans plan = Plans.upgrade().add(IT, "aws_sqs_queue", "create");
        plan.resource(Plans.GROUP).put("address", address);
        String pasted = shell.typing(plan.toString())
                .run("terraform guard -")
                .expect(0)
                .out()
                .lines()
                .filter(line -> line.strip().startsWith("-target="))
                .collect(Collectors.joining("\n"));
        Process printer = new ProcessBuilder("/bin/sh", "-c", "printf '%s\\n' " + pasted).start();

        assertThat(printer.inputReader(StandardCharsets.UTF_8).lines())
                .containsExactlyInAnyOrder("-target=" + Plans.CLUSTER, "-target=" + address, "-target=" + Plans.PROXY);
        assertThat(printer.waitFor()).isZero();
    }

    private static Plans cluster() {
        return Plans.noOp()
                .set(Plans.CLUSTER, "before/vpc_config", "[{'subnet_ids':['subnet-1'],'security_group_ids':['sg-1']}]")
                .set(Plans.GROUP, "before/node_role_arn", "'" + NODES + "'");
    }

    private static Plans awsAuth(String mapRoles) {
        String named = "{metadata: [{name: aws-auth, namespace: kube-system}]}";
        Plans plan = with(cluster(), IT, "kubernetes_config_map_v1_data", "update", named, named);
        plan.resource(IT).withObject("/change/before/data").put("mapRoles", BOTH);
        plan.resource(IT).withObject("/change/after/data").put("mapRoles", mapRoles);
        return plan;
    }

    private static Plans withEntry(Plans plan, String principal) {
        String entry = "{principal_arn: '" + principal + "'}";
        return with(plan, principal, "aws_eks_access_entry", "no-op", entry, entry);
    }

    private static Plans drift(Plans plan, String address, String before, String after) {
        plan.tree()
                .withArray("resource_drift")
                .add(with(Plans.noOp(), address, "aws_iam_role", "update", before, after)
                        .resource(address));
        return plan;
    }

    private static Plans with(Plans plan, String address, String type, String action, String before, String after) {
        ObjectNode change = plan.add(address, type, action).resource(address).withObject("/change");
        change.set("before", Json.objectIn("it: " + before).orElseThrow().path("it"));
        change.set("after", Json.objectIn("it: " + after).orElseThrow().path("it"));
        return plan;
    }

    /** Each finding as {@code severity rule}. */
    private List<String> guard(Object plan, String... flags) {
        Shell.Ran ran = shell.typing(plan.toString()).run("terraform guard - -o json", (Object[]) flags);
        List<String> found = ran.json()
                .path("findings")
                .valueStream()
                .map(finding -> finding.path("severity").asString() + " "
                        + finding.path("rule").asString())
                .toList();
        ran.expect(found.stream().anyMatch(finding -> finding.startsWith("blocker")) ? 3 : 0);
        return found;
    }
}
