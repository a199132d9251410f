package dev.upshift.aws;

import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.LocalSettings;
import dev.upshift.aws.client.TokenSigner;
import dev.upshift.model.Target;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Makes the common AWS calls against answers held in memory, so that Java can archive the SDK's classes. */
public final class AwsWarmUp {
    private static final Target.Eks TARGET =
            new Target.Eks("warm-up", "us-east-1", /* profile= */ null, /* roleArn= */ null);
    private static final String NAME = TARGET.name();

    private final Set<Class<?>> loaded = new HashSet<>();

    private AwsWarmUp() {}

    /**
     * Hides the user's AWS settings from this JVM for good, so it is only for a JVM that does nothing else.
     *
     * @param missing a file that does not exist
     */
    public static void run(Path missing) {
        // The SDK prefers system properties to the environment.
        Map.of(
                        "aws.configFile",
                        missing.toString(),
                        "aws.sharedCredentialsFile",
                        missing.toString(),
                        "aws.profile",
                        "default",
                        "aws.accessKeyId",
                        NAME,
                        "aws.secretAccessKey",
                        NAME,
                        "aws.defaultsMode",
                        "legacy",
                        "aws.disableEc2Metadata",
                        "true")
                .forEach(System::setProperty);
        try (Clients clients = new Clients(
                TARGET,
                LocalSettings.load(null).credentials(),
                builder -> ((AwsSyncClientBuilder<?, ?>) builder).httpClient(new EmptyAnswers()))) {
            new TokenSigner(TARGET, clients.credentials(), Instant::now).token();
            new AwsWarmUp().call(clients);
        }
    }

    private void call(Clients clients) {
        clients.eks(NAME, eks -> {
            load(eks.describeCluster(request -> request.name(NAME)));
            load(eks.describeClusterVersions(request -> {}));
            load(eks.describeNodegroup(request -> request.clusterName(NAME).nodegroupName(NAME)));
            load(eks.describeAddon(request -> request.clusterName(NAME).addonName(NAME)));
            load(eks.describeAddonVersions(request -> {}));
            load(eks.describeUpdate(request -> request.name(NAME).updateId(NAME)));
            eks.listNodegroupsPaginator(request -> request.clusterName(NAME)).forEach(this::load);
            eks.listAddonsPaginator(request -> request.clusterName(NAME)).forEach(this::load);
            eks.listFargateProfilesPaginator(request -> request.clusterName(NAME))
                    .forEach(this::load);
            eks.listUpdatesPaginator(request -> request.name(NAME)).forEach(this::load);
            load(eks.listInsights(request -> request.clusterName(NAME)));
            load(eks.describeInsight(request -> request.clusterName(NAME).id(NAME)));
            return NAME;
        });
        load(clients.ec2(NAME, ec2 -> ec2.describeSubnets(request -> request.subnetIds(NAME))));
        load(clients.ec2(NAME, ec2 -> ec2.describeInstances(request -> {})));
        load(clients.ec2(NAME, ec2 -> ec2.describeInstanceTypes(request -> {})));
        load(clients.serviceQuotas(
                NAME,
                quotas -> quotas.getServiceQuota(
                        request -> request.serviceCode(NAME).quotaCode(NAME))));
        load(clients.ssm(NAME, ssm -> ssm.getParameter(request -> request.name(NAME))));
        load(clients.sts(NAME, sts -> sts.getCallerIdentity()));
    }

    /** An empty answer uses none of the classes of its fields, which a real one needs. */
    private void load(SdkPojo shape) {
        if (loaded.add(shape.getClass())) {
            shape.sdkFields().forEach(this::loadField);
        }
    }

    private void loadField(SdkField<?> field) {
        if (field.constructor() != null) {
            load(field.constructor().get());
        }
        field.getOptionalTrait(ListTrait.class).ifPresent(list -> loadField(list.memberFieldInfo()));
    }

    /** Answers every request without opening a connection. */
    private static final class EmptyAnswers implements SdkHttpClient {
        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            boolean isQuery = request.httpRequest()
                    .firstMatchingHeader("Content-Type")
                    .filter(type -> type.startsWith("application/x-www-form-urlencoded"))
                    .isPresent();
            byte[] body = (isQuery ? "<Response><Result/></Response>" : "{}").getBytes(StandardCharsets.UTF_8);
            return new ExecutableHttpRequest() {
                @Override
                public HttpExecuteResponse call() {
                    return HttpExecuteResponse.builder()
                            .response(SdkHttpResponse.builder().statusCode(200).build())
                            .responseBody(AbortableInputStream.create(new ByteArrayInputStream(body)))
                            .build();
                }

                @Override
                public void abort() {}
            };
        }

        @Override
        public void close() {}
    }
}
