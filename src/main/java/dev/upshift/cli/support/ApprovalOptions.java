package dev.upshift.cli.support;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.SavedPlan;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The consent to a run. */
public final class ApprovalOptions {
    @Option(
            names = {"-y", "--yes"},
            description = "Consent without being asked.")
    private boolean yes;

    @Option(names = "--dry-run", description = "Say what would be done and what the gates would find. Changes nothing.")
    private boolean dryRun;

    @Option(
            names = "--expect-digest",
            paramLabel = "DIGEST",
            description = "Refuse anything but what has this digest, or its first 12 characters.")
    private @Nullable String expectedDigest;

    public boolean isDryRun() {
        return dryRun;
    }

    public boolean expectsDigest() {
        return expectedDigest != null;
    }

    public boolean mustAsk() {
        return !yes && !dryRun;
    }

    /** @param noun what has the digest */
    public void requireExpected(Path file, String noun, String digest) {
        if (expectedDigest == null) {
            return;
        }
        String expected = expectedDigest.strip().toLowerCase(Locale.ROOT).replaceFirst("^sha256:", "");
        if (expected.length() < SavedPlan.idOf(digest).length() || !digest.startsWith(expected)) {
            throw new UpshiftException(
                    Reason.UNEXPECTED_DIGEST,
                    "%s has the digest %s, not '%s', so it is not the %s that was reviewed."
                            .formatted(file, digest, expectedDigest, noun),
                    "Apply the reviewed " + noun + ", or review this one.");
        }
    }
}
