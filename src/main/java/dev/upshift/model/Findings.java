package dev.upshift.model;

import java.util.List;

/** The result of judging something: what was found, and what could not be looked at. */
public record Findings(List<Finding> findings, List<Unread> unread) {
    public List<Finding> blockers() {
        return findings.stream().filter(Finding::blocks).toList();
    }

    public ExitCode exitCode(boolean failOnWarning) {
        boolean warned = findings.stream()
                .anyMatch(finding -> finding.severity() == Severity.WARNING && finding.ignored() == null);
        if (!blockers().isEmpty() || (failOnWarning && warned)) {
            return ExitCode.BLOCKED;
        }
        return unread.isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }
}
