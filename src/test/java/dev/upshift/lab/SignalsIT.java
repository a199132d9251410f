package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.app.signals.Monitoring;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.Prometheus;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The packaged tool watches an error rate in a real Prometheus while it upgrades a real control plane. */
class SignalsIT {
    private static final KubeVersion OLD = KubeVersion.parse("1.33");
    private static final KubeVersion NEW = KubeVersion.parse("1.34");
    private static final String CHECK = "check --cluster shop -o json " + Lab.AS_OF + " --config";
    private static final String APPLY = "apply plan.json " + Lab.BRISKLY + " " + Lab.AS_OF;

    /** It holds the last value, even if a scrape times out on a busy machine. */
    private static final String ERRORS = "last_over_time(shop_error_ratio[1m])";

    private static final byte[] EMPTY_CBOR_MAP = {(byte) 0xA0};

    private final AtomicBoolean fixed = new AtomicBoolean();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void anErrorRateThatRisesAfterTheControlPlaneUpgradeStopsTheRunUntilItFalls() throws IOException {
        ClusterSpec spec = ClusterSpec.cluster("shop", OLD.toString())
                .zones(1)
                .with(GroupSpec.named("general").nodes(1))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2));
        try (Monitoring shop = new Monitoring();
                Monitoring cloudWatch = new Monitoring();
                Prometheus prometheus = Prometheus.scraping(shop.url(), folder.resolve("prometheus"));
                Lab lab = Lab.start(spec, folder)) {
            shop.answer(asked ->
                    Monitoring.Reply.of(200, "shop_error_ratio{service=\"checkout\"} " + errorRatio(lab) + "\n"));
            cloudWatch.answer(
                    asked -> new Monitoring.Reply(200, Map.of("smithy-protocol", "rpc-v2-cbor"), EMPTY_CBOR_MAP));
            Tool tool = lab.tool("operator");
            lab.grantRightsToApply();
            checkFindsMistakes(
                    lab,
                    tool.with("AWS_ENDPOINT_URL_CLOUDWATCH", cloudWatch.url().toString()),
                    prometheus);

            Files.writeString(
                    tool.folder().resolve("upshift.yaml"),
                    "health: {checks: [{name: errors, prometheus: {url: '%s', query: '%s', max: 0.01}}]}"
                            .formatted(prometheus.url(), ERRORS));
            tool.run("plan upgrade --cluster shop --to 1.34 --save plan.json " + Lab.AS_OF)
                    .expect(0);
            List<String> nodes =
                    lab.ask(LabFleet::nodes).stream().map(Node::name).toList();
            assertThat(tool.run(APPLY).expect(3).all().replaceAll("\\s+", " "))
                    .contains(
                            "Health check errors is bad",
                            ERRORS,
                            "must be at most 0.01, but is 0.25 for",
                            "service=\"checkout\"");
            assertThat(lab.controlPlane().serving()).contains(NEW);
            assertThat(lab.updates(UpdateSubject.nodegroup("general"))).isEmpty();
            assertThat(lab.ask(LabFleet::nodes)).extracting(Node::name).isEqualTo(nodes);

            fixed.set(true);
            int scrapes = shop.requests.size();
            Await.until("Prometheus to see the fix", () -> shop.requests.size() > scrapes + 5);
            tool.run(APPLY).expect(0);
            assertThat(lab.ask(LabFleet::nodes)).extracting(Node::kubelet).containsOnly(NEW);
        }
    }

    /** The Services do not exist, so the API server authorizes each request and then has nothing to connect to. */
    private void checkFindsMistakes(Lab lab, Tool tool, Prometheus prometheus) throws IOException {
        Path settings = Files.writeString(folder.resolve("mistakes.yaml"), """
                health:
                  checks:
                    - {name: granted, prometheus: {service: {namespace: shop, name: absent, port: 9090}, query: up, min: 1}}
                    - {name: denied, prometheus: {service: {namespace: shop, name: other, port: 9090}, query: up, min: 1}}
                    - {name: alarms, cloudwatch: {alarms: [chekout]}}
                    - {name: typo, prometheus: {url: '%s', query: 'summ(shop_error_ratio)', max: 0.01}}
                """.formatted(prometheus.url()));
        List<HealthCheck> granted = SettingsFile.load(settings, folder)
                .run()
                .healthOrDefaults()
                .checks()
                .subList(0, 1);
        lab.grant(new Permissions.Need(false, false, granted));

        assertThat(tool.runAlone(CHECK, settings)
                        .expect(3)
                        .json()
                        .path("findings")
                        .findValuesAsString("summary"))
                .anySatisfy(text -> assertThat(text)
                        .contains("check typo", "Prometheus answered 400", "unknown function with name \"summ\""))
                .anySatisfy(text -> assertThat(text).contains("check alarms", "no alarm named 'chekout'"))
                .anySatisfy(text -> assertThat(text).contains("check granted", "\"absent\" not found"))
                .anySatisfy(
                        text -> assertThat(text).contains("check denied", "Grant the permission 'get services/proxy'"));
    }

    private String errorRatio(Lab lab) {
        return !fixed.get() && lab.controlPlane().serving().equals(Optional.of(NEW)) ? "0.25" : "0.001";
    }
}
