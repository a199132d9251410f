package dev.upshift.fix;

import dev.upshift.model.ExitCode;
import dev.upshift.model.UnreadableSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The edits that {@code fix} proposes or has made, and those that it leaves to a person.
 *
 * @param diff the edits as a unified diff
 */
public record FixReport(
        boolean written, List<Edit> edits, List<Left> left, List<UnreadableSource> unread, String diff) {
    /** @param notes what has to be done or known before the edit is merged */
    public record Edit(String file, int line, String subject, String from, String to, List<String> notes) {}

    /**
     * @param file missing for a manual step that no file was found for
     * @param required the upgrade is known to need it now; false if that is unknown, or if its turn has not come
     */
    public record Left(
            @Nullable String file, @Nullable Integer line, String subject, String reason, boolean required) {}

    /** @param editsFail whether edits that were not written count as a failure */
    public ExitCode exitCode(boolean editsFail) {
        if (left.stream().anyMatch(Left::required) || (editsFail && !written && !edits.isEmpty())) {
            return ExitCode.BLOCKED;
        }
        return unread.isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }
}
