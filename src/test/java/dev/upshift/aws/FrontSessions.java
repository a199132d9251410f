package dev.upshift.aws;

import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.HttpTransport;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.model.Target;
import java.net.URI;
import java.time.Instant;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.retries.api.BackoffStrategy;

/** Opens the real adapter against a front, inside the test's own process. It retries as it would, but without pauses. */
public final class FrontSessions {
    static final AwsCredentialsProvider USER = StaticCredentialsProvider.create(
            AwsBasicCredentials.create(AwsFront.ACCESS_KEY_ID, AwsFront.SECRET_ACCESS_KEY));

    private FrontSessions() {}

    public static AwsSession open(AwsFront front) {
        return open(front.url(), new Target.Eks(front.clusterName(), front.region(), null, null), USER, Instant::now);
    }

    static AwsSession open(URI front, Target.Eks target, AwsCredentialsProvider credentials, Supplier<Instant> now) {
        HttpTransport.install();
        return new AwsSession(target, new Clients(target, credentials, client -> adjust(client, front)), now);
    }

    private static void adjust(AwsClientBuilder<?, ?> client, URI front) {
        var settings = client.overrideConfiguration();
        var retries = settings.retryStrategy().orElseThrow().toBuilder();
        retries.backoffStrategy(BackoffStrategy.retryImmediately());
        retries.throttlingBackoffStrategy(BackoffStrategy.retryImmediately());
        client.overrideConfiguration(
                settings.toBuilder().retryStrategy(retries.build()).build());
        client.endpointOverride(front);
    }
}
