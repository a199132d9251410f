package dev.upshift.kube;

import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.model.kube.EniConfig;
import java.util.List;
import java.util.Optional;

/** Reads the VPC CNI's ENIConfigs. */
final class EniConfigs {
    private EniConfigs() {}

    static List<EniConfig> read(ApiServer server) {
        return new InventoryReader(server)
                .list(
                        ListedKind.whole("crd.k8s.amazonaws.com", "eniconfigs", "ENIConfig"),
                        (config, ref) ->
                                Optional.of(new EniConfig(ref.name(), KubeFields.text(config.path("spec"), "subnet"))));
    }
}
