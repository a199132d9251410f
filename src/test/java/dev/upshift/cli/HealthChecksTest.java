package dev.upshift.cli;

import static dev.upshift.app.signals.Monitoring.vector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.signals.Monitoring;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code health.checks} from the command line, on a sandbox and a loopback server. */
class HealthChecksTest {
    private static final String PLAN = "plan upgrade --sandbox box --to 1.33 --save plan.json";
    private static final String APPLY = "apply plan.json --yes";
    private static final String ELSEWHERE = """
                - {name: alarms, cloudwatch: {prefix: shop-}}
                - {name: managed, prometheus: {workspace: ws-1, query: up, min: 1}}
                - {name: inside, prometheus: {service: {namespace: "no", name: prom, port: 9090}, query: up, min: 1}}
            """;

    private final Monitoring server = new Monitoring();
    private Shell shell;

    @BeforeEach
    void start(@TempDir Path folder) {
        shell = new Shell(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aBadCheckStopsTheRunUntilTheSettingsOfApplyReplaceIt() {
        plan(errorsAtMost("0.010"));
        server.answer(200, vector("0.2"));
        assertThat(shell.run(APPLY).expect(3).error())
                .contains("Health check errors is bad", "at most 0.01", "but is 0.2");

        shell.write("upshift.yaml", errorsAtMost("100"));
        shell.run(APPLY).expect(0);

        shell.write("upshift.yaml", "");
        assertThat(about(
                        "health-check",
                        shell.run("verify --plan plan.json -o json").expect(3)))
                .hasSize(1);
    }

    @Test
    void anUnknownCheckPausesTheRunUntilItIsIgnoredByName() {
        plan(errorsAtMost("100") + "timeouts: {gate: 1m}");
        server.answer(200, vector());
        assertThat(shell.run(APPLY).expect(5).error()).contains("errors is unknown");
        String ignore = "ignores: [{rule: health-check, object: HealthCheck/%s, reason: down, expires: 2099-01-01}]";

        shell.write("upshift.yaml", ignore.formatted("other"));
        shell.run(APPLY).expect(5);
        shell.write("upshift.yaml", ignore.formatted("errors"));
        shell.run(APPLY).expect(0);
    }

    @Test
    void checkTriesEverythingOnceAndASnapshotOrARehearsalTriesNothing() {
        plan(errorsAtMost("0.00000001") + ELSEWHERE + "healthUrls: [\"" + server.url()
                + "\"]\nhooks: [{name: smoke, when: verify, command: [\"false\"]}]");
        server.answer(400, "{\"error\":\"parse error\"}");

        Shell.Ran live = shell.run("check --sandbox box -o json").expect(3);
        assertThat(about("health-check", live))
                .hasSize(4)
                .anyMatch(text -> text.contains("parse error"))
                .filteredOn(text -> text.contains("A sandbox cannot reach"))
                .hasSize(3);
        assertThat(about("health-url", live)).hasSize(1);
        assertThat(about("verify-hook", live)).hasSize(1);

        shell.run("snapshot --sandbox box --save snapshot.json").expect(0);
        assertThat(about(
                        "health-checks-not-tried",
                        shell.run("check --snapshot snapshot.json -o json").expect(0)))
                .singleElement()
                .asString()
                .contains("4 health checks, 1 health URL and 1 verification hook");
        assertThat(shell.run("rehearse plan.json -o json").expect(0).out())
                .contains("neither Prometheus nor CloudWatch is asked");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void thePolicyGrantsTheSourcesOfTheChecksOnly() {
        String print = "iam-policy --partition aws-us-gov -o json";
        assertThat(shell.run(print).expect(0).out()).doesNotContain("cloudwatch:", "aps:", "services/proxy");
        shell.write("upshift.yaml", errorsAtMost("1") + ELSEWHERE);

        assertThat(shell.run(print).expect(0).json().toString())
                .contains(
                        "\"Action\":[\"cloudwatch:DescribeAlarms\"],\"Resource\":[\"*\"]",
                        "\"Action\":[\"aps:QueryMetrics\"],\"Resource\":[\"arn:aws-us-gov:aps:*:*:workspace/ws-1\"]",
                        "\"namespace\":\"no\"",
                        "\"resources\":[\"services/proxy\"],\"resourceNames\":[\"prom:9090\"],\"verbs\":[\"get\"]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: b}                                                                      | prometheus
            {name: errors, cloudwatch: {prefix: a}}                                        | Two health checks
            {name: b, cloudwatch: {alarms: []}}                                            | is empty
            {name: b, cloudwatch: {alarms: [a], prefix: a}}                                | prefix
            {name: b, prometheus: {query: up, max: 1}}                                     | workspace
            {name: b, prometheus: {workspace: ws-1, query: up}}                            | has no 'max'
            {name: b, prometheus: {workspace: ws-1, query: " ", max: 1}}                   | query
            {name: b, prometheus: {workspace: ws-1, query: up, max: 1%}}                   | a number
            {name: b, prometheus: {workspace: ws-1, query: up, min: 2, max: 1}}            | above max
            {name: b, prometheus: {workspace: ws-1, tokenEnv: T, query: up, max: 1}}       | only to a 'url'
            {name: b, prometheus: {workspace: ../x, query: up, max: 1}}                    | workspace ID
            {name: b, prometheus: {url: "http://p.test/api/v1/query", query: up, max: 1}}  | base URL
            {name: b, prometheus: {url: "http://p.test", region: eu-west-1, query: up, max: 1}} | only to a 'workspace'
            {name: b, prometheus: {service: {namespace: a, name: b/c, port: 1}, query: up, max: 1}} | name of a Service
            """)
    void aBadCheckIsRefusedWithItsLine(String check, String message) {
        shell.write("upshift.yaml", errorsAtMost("1") + "    - " + check);

        assertThat(shell.run("iam-policy --partition aws").expect(2).error()).contains("upshift.yaml:4", message);
    }

    private void plan(String settings) {
        shell.withSandbox(ClusterSpec.cluster("shop", "1.32")
                .zones(1)
                .with(GroupSpec.named("general").nodes(1)));
        shell.write("upshift.yaml", settings);
        shell.run(PLAN).expect(0);
    }

    private String errorsAtMost(String max) {
        return "health:\n  checks:\n    - {name: errors, prometheus: {url: \"%s\", query: errors, max: %s}}\n"
                .formatted(server.url(), max);
    }

    private static List<String> about(String rule, Shell.Ran ran) {
        return ran.json()
                .path("findings")
                .valueStream()
                .filter(finding -> finding.path("rule").asString().equals(rule))
                .map(finding -> finding.path("summary").asString())
                .toList();
    }
}
