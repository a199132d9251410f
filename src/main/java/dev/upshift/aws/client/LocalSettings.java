package dev.upshift.aws.client;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSupplier;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.providers.InstanceProfileRegionProvider;

/** Reads the Region and the credentials from the environment and from the files in {@code ~/.aws}. */
public record LocalSettings(Supplier<ProfileFile> files, String profileName, boolean namedByUser) {
    private static final String DEFAULT_PROFILE = "default";
    private static final Set<String> SIGN_IN_KEYS = Set.of("sso_session", "sso_start_url", "login_session");
    private static final Set<String> OTHER_CREDENTIAL_KEYS =
            Set.of("aws_access_key_id", "role_arn", "credential_process");

    public static LocalSettings load(@Nullable String profile) {
        String name = profile == null ? ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow() : profile;
        Supplier<ProfileFile> files = readFiles();
        Set<String> known = new TreeSet<>(files.get().profiles().keySet());
        boolean mustExist = profile != null || !(name.isEmpty() || name.equals(DEFAULT_PROFILE));
        if (mustExist && !known.contains(name)) {
            throw new UpshiftException(
                    Reason.NO_CREDENTIALS,
                    "The AWS profile '" + name + "' is not in the AWS config or credentials file.",
                    known.isEmpty()
                            ? "Create it with 'aws configure', or leave out --profile and AWS_PROFILE."
                            : "Choose one of these profiles with --profile: " + String.join(", ", known) + ".");
        }
        return new LocalSettings(files, name, profile != null);
    }

    /** The supplier reads a file again when it changes, so keys that another tool renews in mid-run are picked up. */
    private static Supplier<ProfileFile> readFiles() {
        try {
            Supplier<ProfileFile> files = ProfileFileSupplier.defaultSupplier();
            Objects.requireNonNull(files.get());
            return files;
        } catch (IllegalArgumentException | IllegalStateException | UncheckedIOException e) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The AWS config or credentials file cannot be read: " + AwsFailures.sentence(e.getMessage()),
                    "Correct ~/.aws/config and ~/.aws/credentials, or the files that AWS_CONFIG_FILE and"
                            + " AWS_SHARED_CREDENTIALS_FILE name.",
                    e);
        }
    }

    public String region() {
        return configuredRegion().orElseGet(this::regionOfInstance);
    }

    Optional<String> configuredRegion() {
        // The AWS CLI reads AWS_DEFAULT_REGION and the SDK does not; both tools should reach the same cluster.
        return SdkSystemSetting.AWS_REGION
                .getStringValue()
                .filter(region -> !region.isBlank())
                .or(() -> Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION")))
                .filter(region -> !region.isBlank())
                .or(() -> files.get().profile(profileName).flatMap(profile -> profile.property("region")));
    }

    private String regionOfInstance() {
        try {
            return new InstanceProfileRegionProvider().getRegion().id();
        } catch (SdkClientException e) {
            throw new UpshiftException(
                    Reason.NO_REGION,
                    "No AWS Region is set, so Upshift cannot look up the cluster.",
                    "Pass --region, set AWS_REGION, or add a region to the AWS profile.",
                    e);
        }
    }

    /**
     * As in the AWS CLI, {@code --profile} takes precedence over keys in the environment. If the profile has
     * credentials, no other source is tried: the SDK's chain would ignore the profile's failure and continue with the
     * machine's own role.
     */
    public AwsCredentialsProvider credentials() {
        boolean signsIn = profileHasAny(SIGN_IN_KEYS);
        boolean profileHasCredentials = signsIn || profileHasAny(OTHER_CREDENTIAL_KEYS);
        if (namedByUser || (profileHasCredentials && !environmentHasCredentials())) {

            return new ExplainedCredentials(
                    ProfileCredentialsProvider.builder()
                            .profileFile(files)
                            .profileName(profileName)
                            .build(),
                    profileName,
                    signsIn,
                    usesMfa());
        }
        return ExplainedCredentials.ofDefaultChain();
    }

    /** Whether the profile, or one that it takes its credentials from, assumes a role with an MFA code. */
    private boolean usesMfa() {
        ProfileFile file = files.get();
        return Stream.iterate(
                        file.profile(profileName),
                        Optional::isPresent,
                        profile -> profile.flatMap(one -> one.property("source_profile"))
                                .flatMap(file::profile))
                .limit(file.profiles().size())
                .flatMap(Optional::stream)
                .anyMatch(profile -> profile.property("mfa_serial").isPresent());
    }

    private boolean profileHasAny(Set<String> keys) {
        Map<String, String> properties =
                files.get().profile(profileName).map(Profile::properties).orElse(Map.of());
        return keys.stream().anyMatch(properties::containsKey);
    }

    private static boolean environmentHasCredentials() {
        return Stream.of(SdkSystemSetting.AWS_ACCESS_KEY_ID, SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE)
                .flatMap(setting -> setting.getStringValue().stream())
                .anyMatch(value -> !value.isBlank());
    }
}
