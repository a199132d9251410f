package dev.upshift.aws.client;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.PortException;
import dev.upshift.port.PortException.Kind;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Converts the AWS SDK's exceptions into the kinds of failure that callers act on. */
public final class AwsFailures {
    static final String CHECK_THE_NETWORK =
            "Check the network, the Region, and any HTTPS_PROXY or AWS_ENDPOINT_URL, then run the command again.";

    private static final Set<String> EXPIRED = Set.of("ExpiredToken", "ExpiredTokenException", "RequestExpired");
    private static final Set<String> NOT_ACCEPTED = Set.of(
            "UnrecognizedClientException",
            "InvalidClientTokenId",
            "InvalidSignatureException",
            "SignatureDoesNotMatch");
    private static final Set<String> DENIED = Set.of("AccessDenied", "AccessDeniedException", "UnauthorizedOperation");
    private static final Set<String> NOT_FOUND = Set.of("ParameterNotFound", "NoSuchResourceException");
    private static final Pattern DENIED_ACTION =
            Pattern.compile("(?:not authorized to perform:? |missing permissions for ')([a-z0-9-]+:\\w+)");

    /** EKS uses the first wording, and Auto Scaling the second. Neither says which action was denied. */
    private static final Pattern LAUNCH_TEMPLATE_DENIED =
            Pattern.compile("not authorized to (launch instances|use launch template)");

    private static final Pattern ENCODED_DETAILS = Pattern.compile("\\s*Encoded authorization failure message:.*");

    private AwsFailures() {}

    /** The action is the IAM action that the call needs. A paginator must be read to its end inside the call. */
    public static <T> T call(String action, Supplier<T> call) {
        try {
            return call.get();
        } catch (SdkException | UncheckedIOException e) {
            throw explain(action, e);
        }
    }

    /** Empty if AWS says that the thing does not exist. */
    public static <T> Optional<T> ifFound(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (PortException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static UpshiftException explain(String action, RuntimeException failure) {
        Optional<UpshiftException> explained = cause(failure, UpshiftException.class);
        if (explained.isPresent()) {
            return explained.get();
        }
        if (failure instanceof AwsServiceException answer) {
            return explainAnswer(action, answer);
        }
        return new PortException(
                Kind.UNAVAILABLE,
                "AWS gave no usable answer to " + action + ": " + rootMessage(failure),
                CHECK_THE_NETWORK,
                failure);
    }

    private static UpshiftException explainAnswer(String action, AwsServiceException answer) {
        String code = code(answer);
        String said = said(answer);
        if (mayPass(answer)) {
            return new PortException(
                    Kind.UNAVAILABLE,
                    "AWS could not process " + action + " because of a temporary error. " + said,
                    "Run the command again in a few minutes.",
                    answer);
        }
        if (EXPIRED.contains(code)) {
            return expired(answer);
        }
        // The JDK's client drops the body of a 401, and with it EC2's AuthFailure.
        if (NOT_ACCEPTED.contains(code) || answer.statusCode() == 401) {
            return new UpshiftException(
                    Reason.NO_CREDENTIALS,
                    "AWS does not accept these credentials. " + said,
                    "Check the keys with 'aws sts get-caller-identity', this machine's clock, and that the Region is"
                            + " enabled for the account.",
                    answer);
        }
        if (LAUNCH_TEMPLATE_DENIED.matcher(said).find()) {
            return PortException.denied(
                    "ec2:RunInstances",
                    "AWS denied " + action
                            + ", because this identity may not launch instances from the launch template. That needs"
                            + " ec2:RunInstances, ec2:CreateTags if the template sets tags, and iam:PassRole if it has an instance profile. "
                            + said,
                    answer);
        }
        Optional<String> named = deniedAction(said);
        if (named.isPresent() || DENIED.contains(code) || answer.statusCode() == 403) {
            String permission = named.orElse(action);
            return PortException.denied(permission, "AWS denied " + permission + ". " + said, answer);
        }
        return explainRefusal(action, answer);
    }

    /** A message may name another action that the call depends on, such as iam:PassRole, and need not be a 403. */
    private static Optional<String> deniedAction(String message) {
        return DENIED_ACTION.matcher(message).results().findFirst().map(match -> match.group(1));
    }

    private static PortException explainRefusal(String action, AwsServiceException answer) {
        String code = code(answer);
        String message = "AWS refused " + action + ". " + said(answer);
        if (answer.statusCode() == 409 || code.equals("ScalingActivityInProgress")) {
            return message.contains("already exists")
                    ? new PortException(
                            Kind.CONFLICT,
                            message,
                            "Run the command again to continue with the existing resource.",
                            answer)
                    : new PortException(
                            Kind.BUSY,
                            message,
                            "Wait for the other update to finish, then run the command again.",
                            answer);
        }
        if (answer.statusCode() == 404 || NOT_FOUND.contains(code) || code.endsWith(".NotFound")) {
            return new PortException(
                    Kind.NOT_FOUND, message, "Check that it still exists, in this account and Region.", answer);
        }
        if (code.equals("InvalidStateException")) {
            return new PortException(
                    Kind.BLOCKED_BY_INSIGHTS,
                    message,
                    "Resolve the issues that 'aws eks list-insights' reports for the cluster, then run the command again.",
                    answer);
        }
        return new PortException(
                Kind.REFUSED,
                message,
                "Fix the problem that AWS reports. Until then, AWS will refuse the same request again.",
                answer);
    }

    static boolean mayPass(AwsServiceException answer) {
        return answer.isThrottlingException() || answer.statusCode() == 408 || answer.statusCode() >= 500;
    }

    static PortException expired(Throwable cause) {
        return new PortException(
                Kind.CREDENTIALS_EXPIRED,
                "The AWS credentials have expired.",
                "Renew them, for instance with 'aws sso login', then run the command again.",
                cause);
    }

    /** Creates the error for a response that lacks a value which Upshift needs and must not guess. */
    public static PortException unreadable(String what, @Nullable String value) {
        return new PortException(
                Kind.REFUSED,
                value == null
                        ? "The response from AWS does not include " + what + "."
                        : "AWS returned '" + value + "' as " + what + ", which Upshift cannot read.",
                "If the resource is still being created, wait until it is ready. Otherwise you may need a newer version of Upshift.");
    }

    public static <T extends Throwable> Optional<T> cause(Throwable failure, Class<T> type) {
        return causes(failure).filter(type::isInstance).map(type::cast).findFirst();
    }

    static String rootMessage(Throwable failure) {
        Throwable root = causes(failure).reduce(failure, (outer, inner) -> inner);
        if (root instanceof UnknownHostException) {
            return sentence("the host name cannot be resolved (" + root.getMessage() + ")");
        }
        return sentence(
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()));
    }

    /** Returns the text on one line, ending with a full stop. */
    public static String sentence(@Nullable String text) {
        String line =
                Objects.requireNonNullElse(text, "no reason given").strip().replaceAll("\\s+", " ");
        return line.endsWith(".") ? line : line + ".";
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }

    private static String code(AwsServiceException answer) {
        return Optional.ofNullable(answer.awsErrorDetails())
                .map(AwsErrorDetails::errorCode)
                .orElse("HTTP " + answer.statusCode());
    }

    public static String said(AwsServiceException answer) {
        String message = Optional.ofNullable(answer.awsErrorDetails())
                .map(AwsErrorDetails::errorMessage)
                .map(text -> ENCODED_DETAILS.matcher(text).replaceFirst(""))
                .orElse(null);
        return code(answer) + ": " + sentence(message);
    }
}
