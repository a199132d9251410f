package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.WireTrees;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.node.ObjectNode;

/** The keys that the account knows: one user's, and those of each role session. */
final class Identities {
    static final String USER_NAME = "operator";

    private static final Duration SESSION_LIFE = Duration.ofHours(1);

    private final Map<String, String> secrets =
            new ConcurrentHashMap<>(Map.of(AwsFront.ACCESS_KEY_ID, AwsFront.SECRET_ACCESS_KEY));
    private final Map<String, String> sessionTokens = new ConcurrentHashMap<>();

    record Session(String accessKeyId, String secret, String token, Instant expiry) {
        ObjectNode asStsCredentials() {
            return WireTrees.object()
                    .put("AccessKeyId", accessKeyId)
                    .put("SecretAccessKey", secret)
                    .put("SessionToken", token)
                    .put("Expiration", expiry.toString());
        }
    }

    synchronized Session newSession() {
        String id = "role-session-" + (sessionTokens.size() + 1);
        // Real session tokens are base64, whose signs a presigned URL has to escape.
        Session session =
                new Session(id, id + "-secret", id + "/token+==", Instant.now().plus(SESSION_LIFE));
        secrets.put(id, session.secret());
        sessionTokens.put(id, session.token());
        return session;
    }

    Optional<String> secretOf(String accessKeyId) {
        return Optional.ofNullable(secrets.get(accessKeyId));
    }

    Optional<String> sessionTokenOf(String accessKeyId) {
        return Optional.ofNullable(sessionTokens.get(accessKeyId));
    }
}
