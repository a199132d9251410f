package dev.upshift.model.settings;

import dev.upshift.model.aws.AwsNames;
import java.math.BigDecimal;
import java.net.URI;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PromQL query, every series of which must be within the limits. The limits themselves are allowed.
 *
 * @param tokenEnv the name of the environment variable that holds a bearer token for the URL
 * @param workspace the ID of a workspace of Amazon Managed Service for Prometheus
 * @param region the workspace's Region, if it is not the cluster's
 */
@Key.ExactlyOne(
        of = {"url", "service", "workspace"},
        fix = "Say where Prometheus is: at a 'url', behind a 'service' in the cluster, or in an Amazon 'workspace'.")
public record PrometheusCheck(
        @Nullable URI url,

        @Key.Matches(
                regex = "[A-Za-z_][A-Za-z0-9_]*",
                expected = "the name of an environment variable, such as PROMETHEUS_TOKEN")
        @Nullable
        String tokenEnv,

        @Nullable Service service,

        @Key.Matches(regex = "ws-[0-9A-Za-z-]{1,61}", expected = "a workspace ID, which starts with ws-") @Nullable
        String workspace,

        @Key.Matches(regex = AwsNames.REGION_FORM, expected = "an AWS Region, such as eu-west-1") @Nullable
        String region,

        String query,
        @Key.NotEmpty @Nullable BigDecimal min,
        @Key.NotEmpty @Nullable BigDecimal max) {
    /** Where Prometheus answers instant queries, below its base URL. */
    public static final String QUERY_PATH = "/api/v1/query";

    /**
     * A Service that is reached through the API server's proxy.
     *
     * @param path the route prefix, if Prometheus is not served at the root
     */
    public record Service(
            @Key.Matches(regex = LABEL, expected = "the name of a namespace")
            String namespace,

            @Key.Matches(regex = LABEL, expected = "the name of a Service")
            String name,

            @Key.Matches(regex = LABEL, expected = "the number or the name of the Service's port")
            String port,

            @Key.Default("false") boolean https,

            @Key.Matches(regex = "(/[A-Za-z0-9_][A-Za-z0-9_.:-]*)+", expected = "a path such as /prometheus") @Nullable
            String path) {
        private static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";

        /** The name in the proxy's URL, which is also the one that RBAC compares with {@code resourceNames}. */
        public String proxyName() {
            return (https ? "https:" : "") + name + ":" + port;
        }
    }

    public PrometheusCheck {
        if (min == null && max == null) {
            throw new Key.Invalid("max", "is needed unless there is a 'min'", "Set min, max or both.");
        }
        if (min != null && max != null && min.compareTo(max) > 0) {
            throw new Key.Invalid("min", "is above max, so the check could never pass", "Lower min, or raise max.");
        }
        if (tokenEnv != null && url == null) {
            throw new Key.Invalid("tokenEnv", "applies only to a 'url'", "Remove it.");
        }
        if (region != null && workspace == null) {
            throw new Key.Invalid("region", "applies only to a 'workspace'", "Remove it.");
        }
        if (url != null && !isBase(url)) {
            throw new Key.Invalid(
                    "url",
                    "must be the base URL of Prometheus, without " + QUERY_PATH + " or parameters",
                    "Write it like http://prometheus.internal:9090.");
        }
    }

    private static boolean isBase(URI url) {
        return url.getRawQuery() == null
                && url.getRawFragment() == null
                && !url.getRawPath().matches(".*" + QUERY_PATH + "/*");
    }

    /** Such as "at most 0.01". */
    public String limits() {
        return Stream.concat(
                        Stream.ofNullable(min).map(limit -> "at least " + limit.toPlainString()),
                        Stream.ofNullable(max).map(limit -> "at most " + limit.toPlainString()))
                .collect(Collectors.joining(" and "));
    }

    /** For messages. */
    public String queryOnOneLine() {
        return query.strip().replaceAll("\\s*\\R\\s*", " ");
    }
}
