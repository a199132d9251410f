package dev.upshift.aws.client;

import dev.upshift.model.Target;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.client.config.SdkAdvancedClientOption;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.cloudwatch.CloudWatchClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.servicequotas.ServiceQuotasClient;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * Calls AWS through the SDK's clients, and explains every failure. The operation is the IAM action without its service,
 * and a paginator must be read to its end inside the call. Each client is slow to load, so it is created on first use.
 */
public final class Clients implements AutoCloseable {
    public static final int MAX_ATTEMPTS = 5;
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(200);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(5);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(90);
    private static final String ROLE_SESSION_NAME = "upshift";

    private final Target.Eks target;
    private final AwsCredentialsProvider ownCredentials;
    private final Consumer<AwsClientBuilder<?, ?>> adjustment;
    private final Map<Class<?>, SdkAutoCloseable> made = new ConcurrentHashMap<>();

    /** The client that assumes the role. It signs as the user, where all the others sign as the role. */
    private record RoleSource(StsClient sts) implements SdkAutoCloseable {
        @Override
        public void close() {
            sts.close();
        }
    }

    /** The adjustment is applied last, so it overrides each client's other settings. */
    public Clients(
            Target.Eks target, AwsCredentialsProvider ownCredentials, Consumer<AwsClientBuilder<?, ?>> adjustment) {
        this.target = target;
        this.ownCredentials = ownCredentials;
        this.adjustment = adjustment;
    }

    public <T> T eks(String operation, Function<EksClient, T> call) {
        return call("eks:" + operation, EksClient.class, EksClient::builder, call);
    }

    public <T> T ec2(String operation, Function<Ec2Client, T> call) {
        return call("ec2:" + operation, Ec2Client.class, Ec2Client::builder, call);
    }

    public <T> T autoScaling(String operation, Function<AutoScalingClient, T> call) {
        return call("autoscaling:" + operation, AutoScalingClient.class, AutoScalingClient::builder, call);
    }

    public <T> T loadBalancing(String operation, Function<ElasticLoadBalancingV2Client, T> call) {
        return call(
                "elasticloadbalancing:" + operation,
                ElasticLoadBalancingV2Client.class,
                ElasticLoadBalancingV2Client::builder,
                call);
    }

    /** The SDK routes every Region to the single IAM endpoint of its partition. */
    public <T> T iam(String operation, Function<IamClient, T> call) {
        return call("iam:" + operation, IamClient.class, IamClient::builder, call);
    }

    public <T> T sts(String operation, Function<StsClient, T> call) {
        return call("sts:" + operation, StsClient.class, StsClient::builder, call);
    }

    public <T> T cloudWatch(String operation, Function<CloudWatchClient, T> call) {
        return call("cloudwatch:" + operation, CloudWatchClient.class, CloudWatchClient::builder, call);
    }

    public String clusterName() {
        return target.name();
    }

    public <T> T ssm(String operation, Function<SsmClient, T> call) {
        return call("ssm:" + operation, SsmClient.class, SsmClient::builder, call);
    }

    public <T> T serviceQuotas(String operation, Function<ServiceQuotasClient, T> call) {
        return call("servicequotas:" + operation, ServiceQuotasClient.class, ServiceQuotasClient::builder, call);
    }

    /**
     * Returns the role's credentials, if a role was given. The role is assumed again shortly before each session
     * expires.
     */
    public AwsCredentialsProvider credentials() {
        String roleArn = target.roleArn();
        if (roleArn == null) {
            return sharedCredentials();
        }
        return () -> AwsFailures.call("sts:AssumeRole", () -> role(roleArn).resolveCredentials());
    }

    /** Wrapped, since a client closes a provider that can be closed, and the other clients still need this one. */
    private AwsCredentialsProvider sharedCredentials() {
        return () -> ownCredentials.resolveCredentials();
    }

    private StsAssumeRoleCredentialsProvider role(String roleArn) {
        StsClient sts = once(RoleSource.class, () -> new RoleSource(build(StsClient.builder(), sharedCredentials())))
                .sts();
        return once(
                StsAssumeRoleCredentialsProvider.class,
                () -> StsAssumeRoleCredentialsProvider.builder()
                        .stsClient(sts)
                        .refreshRequest(request -> request.roleArn(roleArn).roleSessionName(ROLE_SESSION_NAME))
                        .build());
    }

    private <C extends SdkAutoCloseable, T> T call(
            String action, Class<C> type, Supplier<AwsClientBuilder<?, C>> builder, Function<C, T> call) {
        return AwsFailures.call(action, () -> call.apply(once(type, () -> build(builder.get(), credentials()))));
    }

    private <T extends SdkAutoCloseable> T once(Class<T> type, Supplier<T> maker) {
        return type.cast(made.computeIfAbsent(type, absent -> maker.get()));
    }

    private <C> C build(AwsClientBuilder<?, C> builder, AwsCredentialsProvider credentials) {
        BackoffStrategy backoff = BackoffStrategy.exponentialDelay(FIRST_BACKOFF, LONGEST_BACKOFF);
        builder.region(Region.of(target.region()));
        builder.credentialsProvider(credentials);
        builder.overrideConfiguration(ClientOverrideConfiguration.builder()
                .defaultProfileName(target.profile())
                .apiCallTimeout(CALL_TIMEOUT)
                .addExecutionInterceptor(LoggedHttpClient.NAMING)
                .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                        .maxAttempts(MAX_ATTEMPTS)
                        // After a long outage, the circuit breaker would leave the run with no retries.
                        .circuitBreakerEnabled(false)
                        .backoffStrategy(backoff)
                        .throttlingBackoffStrategy(backoff)
                        .build())
                .putAdvancedOption(SdkAdvancedClientOption.USER_AGENT_SUFFIX, "upshift")
                .build());
        adjustment.accept(builder);
        return builder.build();
    }

    @Override
    public void close() {
        made.values().forEach(SdkAutoCloseable::close);
        if (ownCredentials instanceof SdkAutoCloseable closeable) {
            closeable.close();
        }
    }
}
