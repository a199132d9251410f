package dev.upshift.cli.support;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.SavedPlan;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that confirm a run, or make it a dry run. */
public final class ApprovalOptions {
    @Option(
            names = {"-y", "--yes"},
            description = "Skip the confirmation prompt.")
    private boolean yes;

    @Option(
            names = "--dry-run",
            description =
                    "Show the steps that would run, and what the gates (safety checks) would find. Changes nothing.")
    private boolean dryRun;

    @Option(
            names = "--expect-digest",
            paramLabel = "DIGEST",
            description = "Run only if the plan or campaign has this digest. The first 12 characters are enough.")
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

    /** @param noun "plan" or "campaign", for the error message */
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
