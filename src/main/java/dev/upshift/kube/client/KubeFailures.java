package dev.upshift.kube.client;

import dev.upshift.port.PortException;
import dev.upshift.port.PortException.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Describes a failed Kubernetes API call, and classifies it by what the caller should do next. */
public final class KubeFailures {
    private static final String TRY_AGAIN = "Run the same command again in a moment.";

    private KubeFailures() {}

    static PortException unreachable(String url, IOException failure) {
        return new PortException(
                Kind.UNAVAILABLE,
                "The Kubernetes API server at " + url + " cannot be reached: " + describe(failure) + ".",
                "If the cluster has only a private endpoint, run Upshift inside its network, set HTTPS_PROXY, or open a"
                        + " tunnel and pass --kubeconfig with a context for it. With a public endpoint, check that your"
                        + " IP address is in the cluster's public access CIDRs.",
                failure);
    }

    private static String describe(Throwable failure) {
        String description = "the connection failed";
        for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
                return "it did not answer in time";
            }
            if (cause instanceof UnresolvedAddressException) {
                return "the host name does not resolve";
            }
            if (cause instanceof ConnectException) {
                description = "no connection could be made";
            } else if (cause.getMessage() != null) {
                description = cause.getMessage();
            }
        }
        return description;
    }

    public static PortException garbled(Request request, @Nullable Throwable cause) {
        return new PortException(
                Kind.UNAVAILABLE,
                "The answer to '" + request.permission() + "' was cut off, or did not come from Kubernetes.",
                TRY_AGAIN + " If it keeps happening, check the proxy or tunnel in between.",
                cause);
    }

    public static PortException refused(Request request, Response response) {
        String message = "Kubernetes refused to " + request.permission() + ": " + response.message();
        return switch (response.status()) {
            case 401 -> unauthenticated();
            case 403 -> PortException.denied(request.permission(), message, null);
            case 404 -> new PortException(Kind.NOT_FOUND, message, "Check that it still exists.");
            case 409 -> new PortException(Kind.CONFLICT, message, TRY_AGAIN);
            case 408, 410, 429 -> new PortException(Kind.UNAVAILABLE, message, TRY_AGAIN);
            default ->
                response.status() >= 500
                        ? new PortException(Kind.UNAVAILABLE, message, TRY_AGAIN)
                        : new PortException(
                                Kind.REFUSED, message, "Remove the cause, such as an admission policy, and try again.");
        };
    }

    private static PortException unauthenticated() {
        return new PortException(
                Kind.DENIED,
                "The Kubernetes API server rejected this identity as Unauthorized, even with a new token. IAM permissions alone give"
                        + " no access to the cluster's objects.",
                "Give the identity an access entry ('aws eks create-access-entry' and 'aws eks"
                        + " associate-access-policy') or an entry in the aws-auth ConfigMap, or choose an identity that has access with"
                        + " --profile or --role-arn.");
    }
}
