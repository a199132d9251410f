package dev.upshift.sandbox.fleet;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The workload that runs in the cluster for an add-on, whether EKS manages it or not.
 *
 * @param name as the EKS API knows it
 * @param workload a Deployment (two replicas unless {@code replicaCount} is set) or a DaemonSet that tolerates every
 *     taint and stays off Fargate and Auto Mode nodes
 * @param roleArn the IAM role that its service account is annotated with
 * @param settings stock and custom alike, sorted by path: {@code env.NAME} and {@code init.env.NAME} (strings),
 *     {@code corefile}, {@code replicaCount}, {@code mode}, {@code resources}, {@code tolerations},
 *     {@code nodeSelector}, {@code affinity}
 */
public record AddonWorkload(
        String name,
        ObjectRef workload,
        Image image,
        Owner owner,
        @Nullable String roleArn,
        List<AddonSetting> settings) {

    public Optional<JsonNode> setting(String path) {
        return settings.stream()
                .filter(setting -> setting.path().equals(path))
                .map(AddonSetting::value)
                .findFirst();
    }

    public AddonWorkload withImage(Image changed) {
        return new AddonWorkload(name, workload, changed, owner, roleArn, settings);
    }
}
