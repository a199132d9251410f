package dev.upshift.model.release;

import dev.upshift.model.aws.Nodegroup;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The AMI of a managed node group, and how old it is.
 *
 * @param release the AMI's id if the AMI is custom
 * @param releasedOn the date in the release's name, or else the AMI's creation date if that was read
 * @param newestRelease the release that AWS recommends for the node group's Kubernetes version, if that was read
 * @param outdated whether that release is newer; missing if it was not read
 */
public record NodegroupAmi(
        String nodegroup,
        @Nullable String release,
        @Nullable LocalDate releasedOn,
        @Nullable Long ageDays,
        @Nullable String newestRelease,
        @Nullable Boolean outdated) {
    /** Amazon Linux has {@code 1.35.9-20261026}, and Windows has {@code 1.35-2026.10.26}. */
    private static final Pattern DATED = Pattern.compile("[\\d.]+-(20\\d\\d\\.?\\d\\d\\.?\\d\\d)");

    public static NodegroupAmi of(Nodegroup group, Instant now, @Nullable String newestRelease) {
        String release = group.releaseVersion();
        // A Bottlerocket release ends with a commit's hash, which can look like a date.
        LocalDate date = release == null || group.amiType().isBottlerocket()
                ? null
                : dateOf(release).orElse(null);
        Boolean outdated = (release == null || newestRelease == null)
                ? null
                : new ReleaseVersion(release).isBefore(new ReleaseVersion(newestRelease));
        NodegroupAmi undated = new NodegroupAmi(group.name(), release, null, null, newestRelease, outdated);
        return date == null ? undated : undated.dated(date, now);
    }

    public NodegroupAmi dated(LocalDate date, Instant now) {
        long age = Math.max(0, ChronoUnit.DAYS.between(date, LocalDate.ofInstant(now, ZoneOffset.UTC)));
        return new NodegroupAmi(nodegroup, release, date, age, newestRelease, outdated);
    }

    /** Returns the date at the end of a release's name. */
    public static Optional<LocalDate> dateOf(String release) {
        Matcher dated = DATED.matcher(release);
        try {
            return dated.matches()
                    ? Optional.of(LocalDate.parse(dated.group(1).replace(".", ""), DateTimeFormatter.BASIC_ISO_DATE))
                    : Optional.empty();
        } catch (DateTimeParseException notADate) {
            return Optional.empty();
        }
    }
}
