package dev.upshift.model;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of a check: the findings, and the sources that could not be read. */
public record Findings(
        List<Finding> findings,
        List<UnreadableSource> unread,
        @Nullable Scanned scanned) {

    /**
     * The number of files and objects that {@code scan} read.
     *
     * @param skipped how many files of each kind, such as {@code .jsonnet}, it did not read
     */
    public record Scanned(
            int files,
            int objects,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> skipped) {}

    public Findings(List<Finding> findings, List<UnreadableSource> unread) {
        this(findings, unread, null);
    }

    public List<Finding> blockers() {
        return findings.stream().filter(Finding::blocks).toList();
    }

    /** Refuses to go on if any of the findings is a blocker. */
    public static void requireNoBlockers(List<Finding> findings, String message, String fix) {
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (!blockers.isEmpty()) {
            throw new UpshiftException(new Problem(Reason.BLOCKED, message, fix, blockers));
        }
    }

    /** Marks the findings that an earlier report has, unless they have become more severe since. */
    public Findings against(Findings baseline) {
        Map<String, Severity> known = baseline.findings().stream()
                .collect(toMap(Finding::fingerprint, Finding::severity, (one, other) -> one));
        return new Findings(
                findings.stream()
                        .map(finding -> {
                            Severity before = known.get(finding.fingerprint());
                            return before != null && before.compareTo(finding.severity()) <= 0
                                    ? finding.known()
                                    : finding;
                        })
                        .toList(),
                unread,
                scanned);
    }

    /** With each finding placed in the one file that was checked. */
    public Findings inFile(String file) {
        return new Findings(
                findings.stream().map(finding -> finding.inFile(file)).toList(), unread, scanned);
    }

    public ExitCode exitCode(boolean failOnWarning) {
        boolean warned =
                findings.stream().anyMatch(finding -> finding.severity() == Severity.WARNING && finding.counts());
        if (!blockers().isEmpty() || (failOnWarning && warned)) {
            return ExitCode.BLOCKED;
        }
        return unread.isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }
}
