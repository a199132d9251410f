package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.model.Words;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.net.HttpGet;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.PortException;
import dev.upshift.port.PrometheusPort;
import dev.upshift.store.Json;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;

/** Queries a workspace of Amazon Managed Service for Prometheus. The SDK has a signer for this API, but no client. */
record ManagedPrometheus(String clusterRegion, AwsCredentialsProvider credentials, ProxyEnvironment environment)
        implements PrometheusPort {
    private static final String ACTION = "aps:QueryMetrics";

    @Override
    public Answer query(PrometheusCheck check) {
        String region = Objects.requireNonNullElse(check.region(), clusterRegion);
        AwsCredentials identity = AwsFailures.call(ACTION, credentials::resolveCredentials);
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .uri(URI.create(endpointIn(region) + "/workspaces/" + check.workspace() + PrometheusCheck.QUERY_PATH))
                .putRawQueryParameter("query", check.query())
                .build();
        SdkHttpRequest signed = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(identity)
                        .request(request)
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "aps")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request();
        Map<String, String> headers = new HashMap<>();
        signed.forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
        Answer answer = HttpGet.send(environment, signed.getUri(), headers);
        if (identity instanceof AwsSessionCredentials session) {
            answer = answer.without(session.sessionToken());
        }
        if (answer.status() == 403) {
            String said = Json.objectIn(answer.body())
                    .map(error ->
                            error.path("message").asString(error.path("Message").asString("")))
                    .orElse("");
            throw PortException.denied(
                    ACTION,
                    "AWS denied " + ACTION + " on workspace " + check.workspace() + ". " + Words.sentence(said),
                    null);
        }
        return answer;
    }

    String endpointIn(String region) {
        String override =
                environment.variables().getOrDefault("AWS_ENDPOINT_URL", "").strip();
        return override.isEmpty()
                ? "https://aps-workspaces." + region + "."
                        + PartitionMetadata.of(Region.of(region)).dnsSuffix()
                : override.replaceFirst("/+$", "");
    }
}
