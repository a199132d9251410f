package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.CanonicalJson;
import dev.upshift.store.Json;
import dev.upshift.terraform.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class GuardTest {
    private static final String MODULE = "module.eks[\"a.b\"].module.ng[0].";

    private Shell shell;

    @BeforeEach
    void openAShell(@TempDir Path folder) {
        shell = new Shell(folder);
    }

    /** Each finding as {@code severity rule address attribute}. */
    private List<String> guard(Object plan, String... flags) {
        Shell.Ran ran = shell.typing(plan.toString()).run("terraform guard - -o json", (Object[]) flags);
        List<String> found = ran.json()
                .path("findings")
                .valueStream()
                .map(finding -> Stream.of("/severity", "/rule", "/object/name", "/source/name")
                        .map(pointer -> finding.at(pointer).asString(""))
                        .collect(Collectors.joining(" "))
                        .strip())
                .toList();
        ran.expect(found.stream().anyMatch(finding -> finding.startsWith("blocker")) ? 3 : 0);
        return found;
    }

    private List<String> blockers(Object plan, String... flags) {
        return guard(plan, flags).stream()
                .filter(finding -> finding.startsWith("blocker "))
                .map(finding -> finding.substring("blocker ".length()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "a-clean-upgrade,",
        "b-skip-minor, tf-skips-minor aws_eks_cluster.this version",
        "c-bootstrap-flip, tf-replace aws_eks_cluster.this bootstrap_self_managed_addons",
        "e-version-and-scale-to-zero, tf-rolls-first aws_eks_node_group.general scaling_config[0].desired_size",
        "f-unrelated-and-sensitive,",
        "h-noop,"
    })
    void openTofusOwnPlans(String name, @Nullable String blocker) throws IOException {
        assertThat(blockers(Files.readString(Plans.file(name))))
                .isEqualTo(Stream.ofNullable(blocker).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json", "markdown", "html", "sarif"})
    void noReportShowsASecret(String format) {
        Shell.Ran stored = shell.run("terraform guard --debug -o " + format, Plans.file("f-unrelated-and-sensitive"))
                .expect(0);
        Plans masked = Plans.upgrade()
                .set(Plans.CLUSTER, "after/name", "'CANARY-name'")
                .set(Plans.CLUSTER, "after_sensitive", "true")
                .set(Plans.CLUSTER, "actions", "['delete','create']")
                .set(Plans.CLUSTER, "replace_paths", "[['tags','CANARY-key']]")
                .set(Plans.GROUP, "after/version", "'CANARY-version'")
                .set(Plans.GROUP, "before_sensitive/version", "true");
        Shell.Ran secret = shell.typing(masked.toString())
                .run("terraform guard - --expect-cluster prod --debug -o " + format)
                .expect(3);

        assertThat(stored.out()).contains("db_password");
        assertThat(secret.out()).contains("(sensitive)");
        assertThat(stored.out() + stored.err() + secret.out() + secret.err()).doesNotContain("CANARY");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aws_eks_cluster",
                "aws_eks_node_group",
                "aws_eks_fargate_profile",
                "aws_eks_addon",
                "aws_iam_role",
                "aws_launch_template"
            })
    void whatAClusterNeedsIsNeitherDestroyedNorReplacedUnasked(String type) {
        String address = MODULE + type + ".it[\"x]\"]";

        assertThat(blockers(Plans.noOp().add(address, type, "delete"), "--allow-replace", address))
                .containsExactly("tf-destroy " + address);
        assertThat(blockers(Plans.noOp().add(address, type, "delete", "create")))
                .containsExactly("tf-replace " + address);
        assertThat(blockers(
                        Plans.noOp().add(address, type, "create", "delete"), "--allow-replace", MODULE + type + ".i"))
                .containsExactly("tf-replace " + address);
        assertThat(guard(Plans.noOp().add(address, type, "create", "delete"), "--allow-replace", address))
                .containsExactly("info tf-allowed " + address);
        assertThat(blockers(Plans.noOp().add(address, type, "delete"), "--allow-destroy", MODULE + type + ".it"))
                .isEmpty();
        assertThat(guard(Plans.noOp().add(address, type, "forget"))).containsExactly("warning tf-forget " + address);
    }

    @Test
    void anotherClustersPlanIsBlocked() {
        assertThat(blockers(Plans.upgrade().set(Plans.CLUSTER, "after/name", "'staging'")))
                .containsExactly("tf-cluster-renamed aws_eks_cluster.this name");
        assertThat(blockers(Plans.noOp(), "--expect-cluster", "staging"))
                .containsExactly("tf-wrong-cluster aws_eks_cluster.this name");
        assertThat(blockers(Plans.upgrade(), "--expect-cluster", "prod")).isEmpty();
        assertThat(blockers("{\"format_version\": \"1.2\", \"errored\": false}", "--expect-cluster", "prod"))
                .containsExactly("tf-wrong-cluster");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.32 | 1.33 | 1.32 | 1.34 | blocker tf-node-skew
            1.32 | 1.32 | 1.32 | 1.33 | blocker tf-node-skew
            1.32 | 1.33 | 1.29 | 1.29 | blocker tf-node-skew
            1.32 | 1.33 | 1.29 | 1.33 | blocker tf-node-skew
            1.32 | 1.33 | 1.30 | 1.30 | warning tf-nodes-left-behind
            1.32 | 1.32 | 1.29 | 1.32 | warning tf-replaces-nodes
            1.33 | 1.32 | 1.32 | 1.32 | blocker tf-version-down
            1.33 | 1.33 | 1.33 | 1.32 | blocker tf-version-down
            1.9  | 1.10 | 1.9  | 1.10 | warning tf-replaces-nodes
            1.32 | new  | 1.32 | 1.32 | blocker tf-bad-version
            """)
    void versionsAreCompared(String from, String to, String groupFrom, String groupTo, String gravest) {
        assertThat(guard(Plans.noOp().version(Plans.CLUSTER, from, to).version(Plans.GROUP, groupFrom, groupTo))
                        .get(0))
                .startsWith(gravest);
    }

    @Test
    void aRollbackGoesByOneMinorWhenAllowed() {
        Plans back = Plans.noOp()
                .version(Plans.CLUSTER, "1.33", "1.32")
                .version(Plans.GROUP, "1.33", "1.32")
                .version(Plans.PROXY, "v1.33.3-eksbuild.4", "v1.32.6-eksbuild.12");

        assertThat(blockers(back)).hasSize(3);
        assertThat(blockers(back, "--allow-rollback")).isEmpty();
        assertThat(blockers(back.version(Plans.CLUSTER, "1.34", "1.32"), "--allow-rollback"))
                .containsExactly("tf-skips-minor aws_eks_cluster.this version");
    }

    @ParameterizedTest
    @CsvSource({
        "kube-proxy, v1.32.6-eksbuild.12, v1.32.6-eksbuild.9, tf-addon-down",
        "kube-proxy, v1.32.6-eksbuild.9, v1.32.6-eksbuild.12,",
        "vpc-cni, v1.18.6-eksbuild.1, v1.20.1-eksbuild.1, tf-cni-skips-minor",
        "vpc-cni, v1.19.6-eksbuild.1, v1.20.1-eksbuild.1,",
        "coredns, v1.10.1-eksbuild.1, v1.12.1-eksbuild.1,"
    })
    void addons(String name, String from, String to, @Nullable String rule) {
        assertThat(blockers(Plans.noOp()
                        .version(Plans.PROXY, from, to)
                        .set(Plans.PROXY, "before/addon_name", "'" + name + "'")))
                .isEqualTo(Stream.ofNullable(rule)
                        .map(id -> id + " aws_eks_addon.kube_proxy addon_version")
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            after/update_config/0/update_strategy | 'MINIMAL' | blocker tf-rolls-first    | update_config[0].update_strategy
            after/scaling_config/0/max_size       | 2         | blocker tf-rolls-first    | scaling_config[0].max_size
            after/force_update_version            | true      | warning tf-force-update   | force_update_version
            after_unknown/launch_template         | true      | warning tf-unknown-value  | launch_template[0].version
            after/update_config/0/update_strategy | 'DEFAULT' |                           |
            after/scaling_config/0/min_size       | 1         |                           |
            after/scaling_config/0/desired_size   | 5         |                           |
            """)
    void whatComesWithARoll(String pointer, String value, @Nullable String finding, @Nullable String attribute) {
        assertThat(guard(Plans.upgrade().set(Plans.GROUP, pointer, value)))
                .filteredOn(found -> !found.contains("tf-replaces-nodes"))
                .isEqualTo(Stream.ofNullable(finding)
                        .map(rule -> rule + " " + Plans.GROUP + " " + attribute)
                        .toList());
    }

    @Test
    void aReleaseIsLeftBehindOnlyWhereTheCodeSetsIt() {
        Plans plan = Plans.upgrade();
        plan.resource(Plans.GROUP).put("address", MODULE + Plans.GROUP + "[1]");
        assertThat(guard(plan)).noneMatch(finding -> finding.contains("tf-release-left-behind"));

        plan.tree()
                .withArray("/configuration/root_module/module_calls/eks/module/module_calls/ng/module/resources")
                .addObject()
                .put("address", Plans.GROUP)
                .withObject("/expressions/release_version");
        assertThat(guard(plan))
                .contains("warning tf-release-left-behind " + MODULE + Plans.GROUP + "[1] release_version");
    }

    @Test
    void aTargetedPlanIsJudgedWithItsPriorState() {
        Plans plan = Plans.upgrade();
        ObjectNode cluster = plan.resource(Plans.CLUSTER);
        plan.tree().putArray("resource_changes").add(cluster);

        assertThat(guard(plan)).containsExactly("warning tf-nodes-left-behind aws_eks_node_group.general version");
    }

    @Test
    void driftAndOtherDestroysWarnAndWhatCannotBeJudgedIsUnread() {
        Plans plan = Plans.noOp().add("aws_vpc.old", "aws_vpc", "delete");
        plan.tree().putArray("resource_drift").add(Plans.upgrade().resource(Plans.CLUSTER));

        assertThat(guard(plan))
                .containsExactly(
                        "warning tf-drift aws_eks_cluster.this version", "warning tf-other-destroy aws_vpc.old");
        shell.typing(Plans.noOp().add("aws_vpc.odd", "aws_vpc", "transmute").toString())
                .run("terraform guard -")
                .expect(4);
    }

    @Test
    void aTargetIsComparedWithThePlansStartingPoint() {
        shell.withSandbox(ClusterSpec.cluster("prod", "1.32").with(GroupSpec.named("general")));
        JsonNode eks = shell.run("snapshot --sandbox box -o json").json().path("eks");
        String proxy = eks.path("addons")
                .valueStream()
                .filter(addon -> addon.path("name").asString().equals("kube-proxy"))
                .findFirst()
                .orElseThrow()
                .path("version")
                .asString();
        Plans plan = Plans.upgrade().version(Plans.PROXY, proxy, proxy);

        assertThat(blockers(plan, "--sandbox", "box")).containsExactly("tf-wrong-cluster aws_eks_cluster.this arn");
        assertThat(blockers(
                        plan.set(
                                Plans.CLUSTER,
                                "before/arn",
                                eks.at("/cluster/arn").toString()),
                        "--sandbox",
                        "box"))
                .isEmpty();
        assertThat(blockers(plan.version(Plans.GROUP, "1.31", "1.33"), "--sandbox", "box"))
                .containsExactly("tf-stale aws_eks_node_group.general version");
    }

    static Stream<Arguments> wrongInputs() {
        String plan = Plans.upgrade().toString();
        return Stream.of(
                Arguments.of(Plans.upgrade().tree().put("errored", true).toString(), "ended in an error"),
                Arguments.of(Plans.upgrade().tree().path("prior_state").toString(), "is a state, not a plan"),
                Arguments.of("{\"format_version\":\"1.0\"}", "is a state, not a plan"),
                Arguments.of("{\n \"version\": 4, \"lineage\": \"CANARY\", \"resources\": []}", "is a state file"),
                Arguments.of(
                        "{\"@level\":\"info\",\"@message\":\"CANARY\"}\n{\"@level\":\"info\"}\n", "the log stream"),
                Arguments.of(
                        "OpenTofu will perform the following actions:\n  ~ value = {\n \"CANARY\" }\n",
                        "human-readable text"),
                Arguments.of(plan.substring(0, plan.indexOf("CANARY") + 9), "is cut off"),
                Arguments.of(plan.substring(0, plan.length() - 1), "is cut off"),
                Arguments.of(plan.replaceFirst("\"CANARY-old", "CANARY-old"), "is damaged"),
                Arguments.of(plan.replace("\"actions\"", "\"acts\""), "is damaged"),
                Arguments.of(plan + "\n" + plan, "more than one plan"),
                Arguments.of(plan.replaceFirst("1\\.2", "2.0"), "later format"),
                Arguments.of("{\"kind\": \"CANARY\"}", "is JSON, but not a Terraform plan"),
                Arguments.of(" \n", "is empty"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("wrongInputs")
    void aWrongInputIsNamedAndNeverQuoted(String input, String message) {
        Shell.Ran ran = shell.typing(input).run("terraform guard - --debug");

        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.error()).contains(message).doesNotContain("CANARY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM"})
    void wrappersAndEncodingsAreSeenThrough(String encoding) throws IOException {
        String plan = Files.readString(Plans.file("b-skip-minor")).strip();
        String sorted = CanonicalJson.of(Json.MAPPER.readTree(plan));
        for (String input : List.of(
                "[command]/bin/terraform show -json\r\n" + plan + "\r\n::debug::stdout: " + plan + "\r\n",
                "{\"level\":\"info\"}\n{not json}\n{\"a\" b\n\033[0m" + sorted,
                "12:00:01 STDOUT tofu: " + plan,
                "Plan: 0 to add, 3 to change\n" + Json.PRETTY.writeValueAsString(Json.MAPPER.readTree(plan)))) {
            assertThat(shell.piping(input.getBytes(encoding))
                            .run("terraform guard -")
                            .expect(3)
                            .out())
                    .contains("tf-skips-minor");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "windows-1252"})
    void anEncodingThatCannotBeReadIsNamed(String encoding) throws IOException {
        String input = "größe\n" + Files.readString(Plans.file("b-skip-minor"));

        assertThat(shell.piping(input.getBytes(encoding))
                        .run("terraform guard -")
                        .expect(2)
                        .error())
                .contains("is not UTF-8 text");
    }

    @Test
    void aSavedPlanIsOpenedByTheUsersProgram() {
        Path program = shell.write(
                "tofu",
                "#!/bin/sh\n[ \"$1 $2\" = 'show -json' ] && grep -q PK \"$4\" && exec cat '"
                        + Plans.file("b-skip-minor") + "'\n");
        Path broken =
                shell.write("broken", "#!/bin/sh\necho 'Error: No plugins' >&2; echo 'var.x is CANARY' >&2; exit 1\n");
        Stream.of(program, broken).forEach(script -> script.toFile().setExecutable(true));
        shell.write("tfplan", "PK\3\4");

        shell.run("terraform guard tfplan --program", program).expect(3);
        assertThat(shell.run("terraform guard tfplan --program", broken)
                        .expect(2)
                        .error())
                .contains("is a saved plan", "No plugins")
                .doesNotContain("CANARY");
        assertThat(shell.run("terraform guard tfplan --program no-such-tofu")
                        .expect(2)
                        .error())
                .contains("no-such-tofu was not found");
    }
}
