package dev.upshift.port;

import dev.upshift.model.settings.PrometheusCheck;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** One way to reach Prometheus's HTTP API. */
public interface PrometheusPort {
    /** Runs the check's query at the present time. An error of Prometheus is an answer, and is not thrown. */
    Answer query(PrometheusCheck check);

    record Answer(int status, String body) {
        /** A server that refuses a credential may quote it. */
        public Answer without(String secret) {
            return new Answer(status, body.replace(secret, "(hidden)").replace(secret.replace("/", "\\/"), "(hidden)"));
        }
    }

    /** The path and parameters that follow the base URL. Not every proxy reads a plus sign as a space. */
    static String requestFor(PrometheusCheck check) {
        return PrometheusCheck.QUERY_PATH + "?query="
                + URLEncoder.encode(check.query(), StandardCharsets.UTF_8).replace("+", "%20");
    }
}
