package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.object;

import dev.upshift.lab.cluster.Await;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Judges bearer tokens as EKS's authenticator does, except that it checks the signature itself and never calls STS. */
public final class TokenReviews {
    /** Whom the API server takes the bearer of a good token for. */
    public static final String USER = "upshift-operator";

    private final LabAccount account;
    private final Identities identities;
    private final Faults faults;
    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    private final List<String> refusals = new CopyOnWriteArrayList<>();
    private volatile Duration tokenLife = Duration.ofMinutes(15);
    private volatile List<String> groups = List.of("system:masters");

    TokenReviews(LabAccount account, Identities identities, Faults faults) {
        this.account = account;
        this.identities = identities;
        this.faults = faults;
    }

    /** Shortens EKS's 15 minutes, so that a run of seconds outlives its token. Signing times are whole seconds. */
    public void tokenLife(Duration life) {
        tokenLife = life;
    }

    /**
     * The user's Kubernetes groups, which are {@code system:masters} until this is called. The API server remembers the
     * groups of a token, and the tokens that are signed within one second are equal. So this waits for the next second.
     */
    public void groups(String... names) {
        groups = List.of(names);
        long second = Instant.now().getEpochSecond();
        Await.until("the next second", () -> accepted.isEmpty() || Instant.now().getEpochSecond() > second);
    }

    public int distinctTokensAccepted() {
        return accepted.size();
    }

    /** Why each token that the webhook refused was refused. */
    public List<String> refusals() {
        return List.copyOf(refusals);
    }

    /** Why the token would be refused at that time; empty if it is good. */
    public Optional<String> objection(String token, Instant now) {
        try {
            PresignedToken presigned = PresignedToken.parse(token);
            presigned.verify(account, identities);
            if (now.isAfter(presigned.signedAt().plus(tokenLife))) {
                return Optional.of("the token has expired");
            }
            return faults.credentialsHaveExpired() ? Optional.of("the credentials have expired") : Optional.empty();
        } catch (IllegalArgumentException | DateTimeParseException e) {
            return Optional.of(e.getMessage());
        }
    }

    public ObjectNode answer(JsonNode review) {
        String token = review.at("/spec/token").asString("");
        Optional<String> objection = objection(token, Instant.now());
        objection.ifPresentOrElse(refusals::add, () -> accepted.add(token));
        ObjectNode status = objection.isPresent()
                ? object("authenticated", false)
                : object("authenticated", true, "user", object("username", USER, "groups", groups));
        return object("apiVersion", review.get("apiVersion"), "kind", "TokenReview", "status", status);
    }
}
