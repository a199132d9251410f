package dev.upshift.aws.client;

import dev.upshift.model.Target;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.endpoints.StsEndpointProvider;

/** Makes the bearer token that EKS's API servers accept: a presigned GetCallerIdentity call that names the cluster. */
public final class TokenSigner {
    /** A token is valid for 15 minutes. The remaining time allows for a long request and for clock skew. */
    static final Duration RENEW_AFTER = Duration.ofMinutes(10);

    private static final String PREFIX = "k8s-aws-v1.";
    private static final String CLUSTER_HEADER = "x-k8s-aws-id";
    /** The server wants this parameter, and ignores its value. */
    private static final Duration DECLARED_LIFE = Duration.ofSeconds(60);

    private final Target.Eks target;
    private final AwsCredentialsProvider credentials;
    private final Supplier<Instant> clock;
    private @Nullable Signed latest;

    public TokenSigner(Target.Eks target, AwsCredentialsProvider credentials, Supplier<Instant> clock) {
        this.target = target;
        this.credentials = credentials;
        this.clock = clock;
    }

    /** A token expires with the credentials that signed it, so new credentials need a new token. */
    public synchronized String token() {
        AwsCredentials identity = credentials.resolveCredentials();
        Instant now = clock.get();
        if (latest == null || !latest.serves(identity, now)) {
            latest = new Signed(sign(identity, now), identity.accessKeyId(), now);
        }
        return latest.token();
    }

    public synchronized void discard() {
        latest = null;
    }

    private String sign(AwsCredentials identity, Instant now) {
        String stsHost = StsEndpointProvider.defaultProvider()
                .resolveEndpoint(endpoint -> endpoint.region(Region.of(target.region())))
                .join()
                .endpointUrl()
                .host();
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .protocol("https")
                .host(stsHost)
                .encodedPath("/")
                .putRawQueryParameter("Action", "GetCallerIdentity")
                .putRawQueryParameter("Version", "2011-06-15")
                .putHeader(CLUSTER_HEADER, target.name())
                .build();
        URI presigned = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(identity)
                        .request(request)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sts")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, target.region())
                        .putProperty(AwsV4HttpSigner.AUTH_LOCATION, AwsV4HttpSigner.AuthLocation.QUERY_STRING)
                        .putProperty(AwsV4HttpSigner.EXPIRATION_DURATION, DECLARED_LIFE)
                        .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(now, ZoneOffset.UTC)))
                .request()
                .getUri();
        byte[] url = presigned.toString().getBytes(StandardCharsets.UTF_8);
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(url);
    }

    private record Signed(String token, String accessKeyId, Instant at) {
        boolean serves(AwsCredentials identity, Instant now) {
            return accessKeyId.equals(identity.accessKeyId())
                    && !now.isBefore(at)
                    && now.isBefore(at.plus(RENEW_AFTER));
        }
    }
}
