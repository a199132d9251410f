package dev.upshift.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The adapter and the catalog must spell settings alike, or adoption would take stock settings for the user's. */
class AddonSettingsTest {
    private static final String CNI = "/apis/apps/v1/namespaces/kube-system/daemonsets/aws-node";
    private static final String CONFIG_MAPS = "/api/v1/namespaces/kube-system/configmaps/";

    private final ScriptedServer server = new ScriptedServer();
    private JsonNode objects;

    @BeforeEach
    void serveStockAddons() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("stock-addons.yaml")) {
            objects = YamlTemplates.object(new String(in.readAllBytes(), UTF_8));
        }
        objects.properties().forEach(object -> server.serve(object.getKey(), object.getValue()));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void findsNothingCustomInANewCluster(DefaultAddon addon) {
        AddonInstall install = server.kube().addonInstall(addon).orElseThrow();

        assertThat(install.settings()).hasSizeGreaterThan(4);
        assertThat(install.owner()).isEqualTo(Owner.UPSHIFT);
        assertThat(custom(addon)).isEmpty();
    }

    @Test
    void listsTheCnisEditsUnderThePathsOfItsConfigurationValues() {
        objects.path(CNI)
                .withArray("/spec/template/spec/containers/1/env")
                .add(YamlTemplates.object("{name: WARM_IP_TARGET, value: '5'}"))
                .add(YamlTemplates.object("{name: KEY, valueFrom: {secretKeyRef: {name: cni, key: key}}}"));
        objects.path(CONFIG_MAPS + "amazon-vpc-cni")
                .withObject("/data")
                .put("enable-network-policy-controller", "true")
                .put("branch-eni-cooldown", "90")
                .put("added-next-year", "on");

        assertThat(custom(DefaultAddon.VPC_CNI)).isEqualTo(YamlTemplates.object("""
                env.WARM_IP_TARGET: "5"
                env.KEY: {secretKeyRef: {name: cni, key: key}}
                enableNetworkPolicy: "true"
                branchENICooldown: 90
                configMap.added-next-year: "on"
                """));
    }

    @Test
    void listsKubeProxysConfigurationFieldByField() {
        objects.path(CONFIG_MAPS + "kube-proxy-config")
                .withObject("/data")
                .put("config", "{mode: ipvs, ipvs: {scheduler: lc, syncPeriod: 30s}}");

        assertThat(custom(DefaultAddon.KUBE_PROXY)).isEqualTo(YamlTemplates.object("{mode: ipvs, ipvs.scheduler: lc}"));
    }

    @Test
    void noticesAnEditedCorefileAndAnExtraZoneFile() {
        objects.path(CONFIG_MAPS + "coredns")
                .withObject("/data")
                .put("Corefile", "edited")
                .put("corp.db", "zone");

        assertThat(custom(DefaultAddon.COREDNS))
                .isEqualTo(YamlTemplates.object("{corefile: edited, configMap.corp.db: zone}"));
    }

    private ObjectNode custom(DefaultAddon addon) {
        ObjectNode custom = Json.MAPPER.createObjectNode();
        Catalog.bundled()
                .customSettings(server.kube().addonInstall(addon).orElseThrow())
                .forEach(setting -> custom.set(setting.path(), setting.value()));
        return custom;
    }
}
