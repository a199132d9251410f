package dev.upshift.aws.client;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.PortException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.sts.model.StsException;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** Wraps the user's AWS credentials provider, and turns its failures into errors that say what to do. */
final class ExplainedCredentials implements AwsCredentialsProvider, SdkAutoCloseable {
    private final AwsCredentialsProvider source;
    private final @Nullable String profile;
    private final boolean signsIn;
    private final boolean usesMfa;
    private volatile boolean hasWorked;

    /**
     * @param profile null when the source is the SDK's whole chain
     * @param signsIn whether the profile rests on a session that the user starts in a browser
     * @param usesMfa whether the profile has {@code mfa_serial}, which the SDK ignores
     */
    ExplainedCredentials(AwsCredentialsProvider source, @Nullable String profile, boolean signsIn, boolean usesMfa) {
        this.source = source;
        this.profile = profile;
        this.signsIn = signsIn;
        this.usesMfa = usesMfa;
    }

    static ExplainedCredentials ofDefaultChain() {
        return new ExplainedCredentials(DefaultCredentialsProvider.builder().build(), null, false, false);
    }

    @Override
    public AwsCredentials resolveCredentials() {
        try {
            AwsCredentials credentials = source.resolveCredentials();
            hasWorked = true;
            return credentials;
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    private UpshiftException explain(RuntimeException failure) {
        Optional<StsException> refusal = AwsFailures.cause(failure, StsException.class);
        if (usesMfa
                && refusal.filter(answer -> answer.statusCode() == HttpURLConnection.HTTP_FORBIDDEN)
                        .isPresent()) {
            return new UpshiftException(
                    Reason.NO_CREDENTIALS,
                    "The AWS profile '" + profile
                            + "' has mfa_serial, and Upshift cannot ask for an MFA code. Without one, AWS denied sts:AssumeRole.",
                    "Let the AWS CLI ask for the code: run 'eval \"$(aws configure export-credentials --profile "
                            + profile + " --format env)\"', then run Upshift without --profile.",
                    failure);
        }
        if (refusal.isPresent()) {
            return AwsFailures.explain("sts:AssumeRole", refusal.get());
        }
        if (mayPass(failure)) {
            return new PortException(
                    PortException.Kind.UNAVAILABLE,
                    "The AWS credentials provider did not respond: " + AwsFailures.rootMessage(failure),
                    AwsFailures.CHECK_THE_NETWORK,
                    failure);
        }
        if (signsIn) {
            return new PortException(
                    PortException.Kind.CREDENTIALS_EXPIRED,
                    "The session of the AWS profile '" + profile + "' has expired, or was never started.",
                    "Sign in with 'aws sso login --profile " + profile + "' (or 'aws login'), then run the command"
                            + " again.",
                    failure);
        }
        if (hasWorked
                || AwsFailures.rootMessage(failure).toLowerCase(Locale.ROOT).contains("expired")) {
            return AwsFailures.expired(failure);
        }
        return new UpshiftException(
                Reason.NO_CREDENTIALS,
                profile == null
                        ? "No AWS credentials were found in the environment, in a profile or on this machine."
                        : "The AWS profile '" + profile + "' did not provide credentials: "
                                + AwsFailures.rootMessage(failure),
                "Name a profile that has credentials with --profile, or set AWS_ACCESS_KEY_ID and"
                        + " AWS_SECRET_ACCESS_KEY. 'aws sts get-caller-identity' shows whether they work.",
                failure);
    }

    private static boolean mayPass(RuntimeException failure) {
        return AwsFailures.cause(failure, AwsServiceException.class)
                        .filter(AwsFailures::mayPass)
                        .isPresent()
                || Stream.of(SocketException.class, SocketTimeoutException.class, UnknownHostException.class)
                        .anyMatch(type -> AwsFailures.cause(failure, type).isPresent());
    }

    @Override
    public void close() {
        if (source instanceof SdkAutoCloseable closeable) {
            closeable.close();
        }
    }
}
