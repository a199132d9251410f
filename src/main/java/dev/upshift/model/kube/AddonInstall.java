package dev.upshift.model.kube;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Owner;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A default add-on as it runs, whether EKS manages it or not.
 *
 * @param roleArn the IAM role that its service account is annotated with
 * @param settings stock and custom alike, sorted by path
 */
public record AddonInstall(
        DefaultAddon addon,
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
}
