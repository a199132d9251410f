package dev.upshift.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.aws.client.TokenSigner;
import dev.upshift.lab.aws.TokenReviews;
import dev.upshift.model.Target;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class TokenTest extends WithFront {
    private final TokenReviews reviews = front.tokenReviews();
    private Instant now = CannedAws.NOON;
    private AwsCredentials keys = FrontSessions.USER.resolveCredentials();
    private final TokenSigner signer = new TokenSigner(session.target(), () -> keys, () -> now);

    @Test
    void theWebhookAcceptsOurTokenAndNoOther() throws Exception {
        assertThat(review(session.access().token()).at("/user/username").asString())
                .isEqualTo(TokenReviews.USER);
        assertThat(review("k8s-aws-v1.bm9uZQ").get("authenticated").asBoolean()).isFalse();
        assertThat(front.calls()).as("signing calls nothing").isEmpty();
    }

    @Test
    void aTokenExpiresAfterFifteenMinutes() {
        String token = signer.token();

        assertThat(reviews.objection(token, now.plus(Duration.ofMinutes(14)))).isEmpty();
        assertThat(reviews.objection(token, now.plus(Duration.ofMinutes(16)))).contains("the token has expired");
    }

    @Test
    void aRunOfHoursAlwaysHoldsATokenWithMinutesLeft() {
        Set<String> tokens = new HashSet<>();
        for (int minute = 0; minute < 180; minute++) {
            now = now.plus(Duration.ofMinutes(1));
            tokens.add(signer.token());

            assertThat(reviews.objection(signer.token(), now.plus(Duration.ofMinutes(4))))
                    .isEmpty();
        }
        assertThat(tokens).hasSize(18);
    }

    @Test
    void aDiscardedTokenIsSignedAgain() {
        String first = signer.token();
        now = now.plusSeconds(1);
        assertThat(signer.token()).isEqualTo(first);

        signer.discard();

        assertThat(signer.token()).isNotEqualTo(first);
    }

    @Test
    void aClockThatIsSetBackGivesANewToken() {
        String first = signer.token();
        now = now.minus(Duration.ofHours(1));

        assertThat(signer.token()).isNotEqualTo(first);
    }

    @Test
    void renewedKeysGiveANewTokenAtOnce() {
        keys = AwsBasicCredentials.create("old", "old");
        assertThat(reviews.objection(signer.token(), now)).contains("the access key is unknown");

        keys = FrontSessions.USER.resolveCredentials();

        assertThat(reviews.objection(signer.token(), now)).isEmpty();
    }

    @Test
    void aTokenIsGoodForOneClusterOnly() {
        TokenSigner other = new TokenSigner(new Target.Eks("staging", "eu-west-1", null, null), () -> keys, () -> now);

        assertThat(reviews.objection(other.token(), now)).contains("the signature does not match");
    }

    @Test
    void aRolesTokenCarriesItsSession() {
        try (AwsSession role =
                open(new Target.Eks("shop", "eu-west-1", null, "arn:aws:iam::111122223333:role/upgrader"))) {
            String token = role.access().token();

            assertThat(reviews.objection(token, Instant.now())).isEmpty();
            assertThat(url(token).getQuery()).contains("X-Amz-Credential=role-session-1/");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "us-east-1, sts.us-east-1.amazonaws.com",
        "us-gov-west-1, sts.us-gov-west-1.amazonaws.com",
        "cn-north-1, sts.cn-north-1.amazonaws.com.cn"
    })
    void aTokenNamesTheStsOfItsOwnRegionAndPartition(String region, String host) {
        String token = new TokenSigner(new Target.Eks("shop", region, null, null), () -> keys, () -> now).token();

        assertThat(url(token)).hasHost(host);
        assertThat(reviews.objection(token, now)).isEmpty();
    }

    private static URI url(String token) {
        return URI.create(new String(Base64.getUrlDecoder().decode(token.substring("k8s-aws-v1.".length())), UTF_8));
    }

    private JsonNode review(String token) throws IOException, InterruptedException {
        String review = """
                {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "spec": {"token": "%s"}}""".formatted(token);
        HttpRequest request = HttpRequest.newBuilder(front.tokenWebhookUrl())
                .POST(HttpRequest.BodyPublishers.ofString(review))
                .build();
        String answer = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
        return JsonMapper.shared().readTree(answer).get("status");
    }
}
