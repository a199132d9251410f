package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import dev.upshift.manifest.tree.Limits;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class ScanTest {
    @TempDir
    private Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder);
    }

    static Stream<Arguments> waysOfSaving() {
        String old = Samples.OLD_JOB;
        String json = "{\"apiVersion\":\"batch/v1beta1\",\t\"kind\":\"CronJob\",\"metadata\":{\"name\":\"old\"}}";
        return Stream.of(
                Arguments.of("\uFEFF" + old, "UTF-8", 1),
                Arguments.of("\uFEFF" + old, "UTF-16LE", 1),
                Arguments.of("\uFEFF" + old, "UTF-16BE", 1),
                Arguments.of("\uFEFF" + old, "UTF-32LE", 1),
                Arguments.of("# größe\n" + old, "UTF-8", 2),
                Arguments.of("---\r\n" + old.replace("\n", "\r\n"), "UTF-8", 2),
                Arguments.of("#\r" + old.replace("\n", "\r"), "UTF-8", 2),
                Arguments.of("%YAML 1.1\n---\n" + old + "...\n---\n# nothing\n---\n", "UTF-8", 3),
                Arguments.of("a: 1\n\uFEFF---\n" + old, "UTF-8", 3),
                Arguments.of("apiVersion: batch/v1\n" + old, "UTF-8", 2),
                Arguments.of(
                        "metadata: {name: old}\n'kind': CronJob\n\"apiVersion\": \"batch/v1bet\\x611\"", "UTF-8", 3),
                Arguments.of("apiVersion:\t batch/v1beta1\t\nkind: !!str CronJob\nmetadata:\n  name: old", "UTF-8", 1),
                Arguments.of(
                        "env: &head\n  apiVersion: batch/v1beta1\n  kind: Job\nkind: CronJob\n<<: *head\nmetadata: {name: old}",
                        "UTF-8",
                        2),
                Arguments.of("{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: old}}", "UTF-8", 1),
                Arguments.of("a: 1\n...\n" + old, "UTF-8", 3),
                Arguments.of("// exported\n{}\n[" + json + "]", "UTF-8", 3),
                Arguments.of(
                        "kind: CronJobList\napiVersion: batch/v1beta1\nitems:\n- metadata: {name: old}", "UTF-8", 2));
    }

    @ParameterizedTest
    @MethodSource("waysOfSaving")
    void aFileGivesTheSameHoweverItWasSaved(String text, Charset charset, int line) throws IOException {
        Files.write(folder.resolve("a.YML"), text.getBytes(charset));

        assertThat(scan(".", 3)).containsExactly("removed-api ./a.YML:" + line + " old");
        assertThat(Samples.summary(shell.piping(text.getBytes(charset))
                        .run("scan - --to 1.36 -o json")
                        .json()))
                .containsExactly("removed-api -:" + line + " old");
    }

    static Stream<Arguments> unreadableWaysOfSaving() {
        String old = Samples.OLD_JOB;
        return Stream.of(
                Arguments.of("a.yaml", old, "UTF-16LE", "byte order mark"),
                Arguments.of(
                        "a.json",
                        "{\"apiVersion\":\"batch/v1beta1\",\"kind\":\"CronJob\"}",
                        "UTF-16BE",
                        "byte order mark"),
                Arguments.of("a.yaml", "# größe\n" + old, "windows-1252", "not UTF-8 text"),
                Arguments.of("a.yaml", old + "\u001A", "UTF-8", "U+001A"),
                Arguments.of("a.yaml", "```yaml\n" + old + "```\n", "UTF-8", "`"));
    }

    @ParameterizedTest
    @MethodSource("unreadableWaysOfSaving")
    void whatTheLibraryCannotReadIsNamedWithItsCause(String file, String text, Charset charset, String cause)
            throws IOException {
        shell.write("ns.yaml", "apiVersion: v1\nkind: Namespace\n");
        Files.write(folder.resolve(file), text.getBytes(charset));

        assertThat(shell.run("scan . --to 1.36 -o json").expect(4).json().path("unread"))
                .singleElement()
                .asString()
                .contains(file, cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a: [CANARY",
                "a: 'CANARY",
                "a: b\n\tc: CANARY",
                "a: *CANARY",
                "a: \u0001",
                "Warning\napiVersion: v1",
                "WARN apiVersion: v1\nkind: Pod"
            })
    void aBrokenDocumentIsNamedHidesNoOtherAndIsNotQuoted(String broken) {
        shell.write("a.yaml", Samples.OLD_JOB + "---\n" + broken + "\n---\n" + Samples.OLD_JOB);

        Shell.Ran ran = shell.run("scan a.yaml --to 1.36 -o json").expect(3);

        assertThat(ran.json().path("findings"))
                .hasSize(2)
                .extracting(finding -> finding.path("fingerprint"))
                .doesNotHaveDuplicates();
        assertThat(ran.json().path("unread"))
                .singleElement()
                .satisfies(
                        unread -> assertThat(unread.at("/source/line").asInt()).isBetween(5, 7));
        assertThat(ran.out()).doesNotContain("CANARY");
    }

    @Test
    void findingNothingToReadIsNotCleanAndAMissingPathIsAnError() {
        shell.write("tsconfig.json", "{ a: , }");
        shell.write("play.yaml", "- name: {{ item }}");
        assertThat(scan(".", 4)).containsExactly("unread .:");

        shell.write("ns.yaml", "apiVersion: v1\nkind: Namespace\n");
        assertThat(scan(".", 0)).isEmpty();
        shell.run("scan missing --to 1.36").expect(2);
        assertThat(shell.run("scan . --to 1.3").expect(2).err()).contains("Did you mean 1.30?");
    }

    @Test
    void linksAreFollowedOnceAndOneThatDanglesIsNamed() throws IOException {
        shell.write("real/a.yaml", Samples.OLD_JOB);
        Files.createSymbolicLink(folder.resolve("real/loop"), folder);
        Files.createSymbolicLink(folder.resolve("alias"), folder.resolve("real"));
        Files.createSymbolicLink(folder.resolve("gone.yaml"), folder.resolve("nothing"));

        assertThat(scan(". real/a.yaml", 3)).containsExactly("removed-api ./real/a.yaml:1 old", "unread ./gone.yaml:");
    }

    @Test
    void whatPassesALimitIsRefusedByName() throws IOException {
        StringBuilder laughs = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
        for (int level = 1; level < 30; level++) {
            laughs.append("a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + ", ").repeat(9)));
        }
        shell.write("aliases.yaml", laughs.toString());
        shell.write("deep.yaml", "a: " + "[".repeat(100_000));
        shell.write("deep.json", "{\"kind\":".repeat(100_000));
        Files.write(folder.resolve("bomb.tgz"), Samples.gzip(new byte[Limits.UNPACKED_BYTES + 1]));
        try (var huge = new RandomAccessFile(folder.resolve("huge.yaml").toFile(), "rw")) {
            huge.setLength(Limits.FILE_BYTES + 1L);
        }

        JsonNode unread = shell.run("scan . --to 1.36 -o json").expect(4).json().path("unread");

        assertThat(unread)
                .hasSize(5)
                .allSatisfy(entry -> assertThat(entry.path("reason").asString()).contains("the limit of"));
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 4"})
    void nestingIsReadUpToItsLimitAndNoFurther(int over, int exit) throws IOException {
        int lists = Limits.NESTING - 1 + over;
        shell.write("deep.yaml", Samples.OLD_JOB + "spec: " + "[".repeat(lists) + "1" + "]".repeat(lists));
        byte[] chart = Samples.archive("web/crds/job.yaml", Samples.OLD_JOB.getBytes(UTF_8));
        for (int level = 1; level < Limits.NESTED_ARCHIVES + over; level++) {
            chart = Samples.archive("web/charts/sub.tgz", chart);
        }
        Files.write(folder.resolve("deep.tgz"), chart);

        shell.run("scan deep.yaml --to 1.36").expect(exit);
        shell.run("scan deep.tgz --to 1.36").expect(exit);
    }

    @Test
    void aPackagedChartIsReadWithTheChartsInsideIt() throws IOException {
        byte[] inner = Samples.archive(
                "sub/templates/job.yaml", ("{{- if .Values.on }}\n" + Samples.OLD_JOB + "{{- end }}").getBytes(UTF_8));
        byte[] outer = Samples.archive("web/charts/sub.tgz", inner);
        Files.write(folder.resolve("web.tgz"), outer);
        Files.write(folder.resolve("cut.tgz"), Arrays.copyOf(outer, outer.length / 2));

        assertThat(scan("web.tgz cut.tgz", 3))
                .containsExactly(
                        "removed-api web.tgz!/web/charts/sub.tgz!/sub/templates/job.yaml:2 old", "unread cut.tgz:");
    }

    @Test
    void aTemplatesLiteralLinesCountInEveryBranchAndWhatItComputesIsUnread() {
        shell.write("templates/hpa.yaml", """
                {{- if .Values.new }}
                apiVersion: autoscaling/v2
                {{- else }}
                apiVersion: "autoscaling/v2beta2" # old
                {{- end }}
                kind: HorizontalPodAutoscaler
                metadata:
                  labels:
                    name: not-this
                {{ include "labels" . | indent 4 }}
                  name: web
                spec:
                  scaleTargetRef:
                    apiVersion: extensions/v1beta1
                    kind: Deployment
                ---
                apiVersion: {{ include "ingress.apiVersion" . }}
                kind: Ingress
                ---
                {{ include "library.all" . }}
                ---
                {{/* apart
                */}}{{ end }}
                """);

        assertThat(scan("templates", 3))
                .containsExactly(
                        "removed-api templates/hpa.yaml:4 web",
                        "stale-api-reference templates/hpa.yaml:14 web",
                        "unread templates/hpa.yaml:17",
                        "unread templates/hpa.yaml:19");
    }

    @ParameterizedTest
    @CsvSource({
        "superseded, deployed, 10",
        "deployed, failed, 9",
        "deployed, pending-upgrade, 9",
        "failed, failed, 10",
        "superseded, uninstalled,"
    })
    void ofAReleaseOnlyTheRevisionThatTheNextUpgradeReadsCounts(String ninth, String tenth, Integer read) {
        shell.write(
                "10.json", Samples.helmSecret("web", 10, tenth, Samples.OLD_JOB).toString());
        shell.write(
                "9.json", Samples.helmSecret("web", 9, ninth, Samples.OLD_JOB).toString());

        Shell.Ran ran = shell.run("scan . --to 1.36 -o json");

        assertThat(ran.json().path("findings").findValuesAsString("file"))
                .isEqualTo(read == null ? List.of() : List.of("./" + read + ".json"));
        assertThat(ran.out()).doesNotContain("CANARY");
    }

    @Test
    void managedFieldsWarnOfAClientButNotOfTheControlPlanesOwnEntries() {
        shell.write("dump.yaml", """
                apiVersion: flowcontrol.apiserver.k8s.io/v1
                kind: FlowSchema
                metadata:
                  name: lane
                  managedFields:
                  - {manager: api-priority-and-fairness-config-producer-v1, apiVersion: flowcontrol.apiserver.k8s.io/v1beta2}
                  - {manager: old-bot, apiVersion: flowcontrol.apiserver.k8s.io/v1beta3}
                """);

        assertThat(scan("dump.yaml", 0)).containsExactly("removed-api dump.yaml:7 lane");
        shell.run("scan dump.yaml --to 1.36 --fail-on warning").expect(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            git-repo-volume           | 36 | batch/v1 CronJob | spec: {jobTemplate: {spec: {template: {spec: {volumes: [{%s: {}}]}}}}} | gitRepo | emptyDir
            apparmor-annotation       | 31 | v1 Pod | metadata: {annotations: {%s/a: x}} | container.apparmor.security.beta.kubernetes.io | other.io
            malformed-address         | 36 | networking.k8s.io/v1 NetworkPolicy | spec: {egress: [{to: [{ipBlock: {cidr: %s}}]}]} | 10.0.0.5/24 | 10.0.0.0/24
            malformed-address         | 36 | v1 Service | spec: {loadBalancerSourceRanges: ['%s']} | 2001:db8::1/64 | 2001:db8::/64
            malformed-address         | 36 | v1 Pod | spec: {hostAliases: [{ip: %s}]} | 10.0.01.1 | 10.0.0.100
            service-external-ips      | 36 | v1 Service | spec: {externalIPs: [%s]} | 10.0.0.1 | ` `
            anonymous-access          | 32 | rbac.authorization.k8s.io/v1 RoleBinding | subjects: [{name: '%s'}] | system:anonymous | someone
            enforce-mountable-secrets | 32 | v1 ServiceAccount | metadata: {annotations: {%s: x}} | kubernetes.io/enforce-mountable-secrets | a
            legacy-token-secret       | 29 | v1 Secret | metadata: {name: %s, labels: {kubernetes.io/legacy-token-last-used: x}} | ci-token-x7k2p | ci
            no-storage-class          | 30 | v1 PersistentVolumeClaim | status: {phase: %s} | Pending | Bound
            endpoints-api             | 33 | v1 Endpoints | metadata: {%s: a} | name | uid
            ipvs-mode                 | 35 | v1 ConfigMap | metadata: {name: kube-proxy}, data: {config: 'mode: %s'} | ipvs | nftables
            dropped-metric            | 37 | monitoring.coreos.com/v1 PrometheusRule | spec: {groups: [{rules: [{expr: %s}]}]} | container_tasks_state | up
            auto-mode-consolidation   | 37 | karpenter.sh/v1 NodePool | spec: {template: {spec: {nodeClassRef: {group: %s}}}} | eks.amazonaws.com | karpenter.k8s.aws
            node-class-al2            | 33 | karpenter.k8s.aws/v1 EC2NodeClass | spec: {amiSelectorTerms: [{alias: %s}]} | al2@latest | al2023@latest
            bottlerocket-root-volume  | 37 | karpenter.k8s.aws/v1 EC2NodeClass | spec: {amiFamily: Bottlerocket, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: %s}}]} | 4Gi | 40Gi
            """)
    void aBreakingChangeIsFoundFromItsVersionOn(
            String rule, int minor, String type, String body, String bad, String good) {
        String manifest = "{apiVersion: " + type.replace(" ", ", kind: ") + ", " + body + "}";
        UnaryOperator<String> block = value -> YAMLMapper.shared()
                .writeValueAsString(Json.objectIn(manifest.formatted(value)).orElseThrow())
                .replace("\"", "");
        shell.write("bad.yaml", block.apply(bad).replaceAll("config: (.*)", "config: '$1'"));
        shell.write("good.yaml", block.apply(good).replaceAll("config: (.*)", "config: '$1'"));

        assertThat(rulesOf("bad.yaml", minor)).containsExactly(rule);
        assertThat(rulesOf("bad.yaml", minor - 1)).isEmpty();
        assertThat(rulesOf("good.yaml", minor)).isEmpty();
    }

    @Test
    void aRetiredProjectIsFoundAtEveryVersion() {
        String manifest = "apiVersion: networking.k8s.io/v1\nkind: IngressClass\nspec:\n  controller: ";
        shell.write("bad.yaml", manifest + "k8s.io/ingress-nginx");
        shell.write("good.yaml", manifest + "ingress.k8s.aws/alb");

        assertThat(rulesOf("bad.yaml", 31)).containsExactly("ingress-nginx-retired");
        assertThat(rulesOf("good.yaml", 35)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "karpenter.sh/v1beta1, NodePool, 1.32, blocker",
        "karpenter.sh/v1beta1, NodePool, 1.31, warning",
        "cert-manager.io/v1alpha2, Certificate, 1.36, warning",
        "external-secrets.io/v1beta1, ExternalSecret, 1.36, warning",
        "external-secrets.io/v1alpha1, PushSecret, 1.36,"
    })
    void aComponentsOldApiHasARuleOfItsOwn(String apiVersion, String kind, String target, String severity) {
        shell.write("a.yaml", "apiVersion: %s\nkind: %s\n".formatted(apiVersion, kind));

        assertThat(shell.run("scan a.yaml -o json --to " + target).json().path("findings"))
                .extracting(finding -> finding.path("rule").asString() + " "
                        + finding.path("severity").asString())
                .isEqualTo(severity == null ? List.of() : List.of("component-api " + severity));
    }

    private List<String> rulesOf(String file, int minor) {
        JsonNode result = shell.run("scan " + file + " -o json --to 1." + minor).json();
        assertThat(result.path("unread")).isEmpty();
        return result.path("findings").findValuesAsString("rule");
    }

    private List<String> scan(String paths, int exit) {
        return Samples.summary(
                shell.run("scan " + paths + " --to 1.36 -o json").expect(exit).json());
    }
}
