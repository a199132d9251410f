package dev.upshift.model.aws;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What only making a group's successor, or deleting it, needs to know.
 *
 * @param diskSize in GiB; missing where a launch template decides
 */
public record GroupDetail(
        String nodegroup,
        String nodeRole,
        Map<String, String> tags,
        @Nullable Integer diskSize,
        @Nullable RemoteAccess remoteAccess,
        boolean repairsNodes) {
    public record RemoteAccess(String keyName, List<String> securityGroups) {}
}
