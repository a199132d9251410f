package dev.upshift.model;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of a check: the findings, and the sources that could not be read. */
public record Findings(
        List<Finding> findings,
        List<UnreadableSource> unread,
        @Nullable Scanned scanned) {

    /** The number of files and objects that {@code scan} read. */
    public record Scanned(int files, int objects) {}

    public Findings(List<Finding> findings, List<UnreadableSource> unread) {
        this(findings, unread, null);
    }

    public List<Finding> blockers() {
        return findings.stream().filter(Finding::blocks).toList();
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
