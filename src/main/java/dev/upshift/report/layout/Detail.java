package dev.upshift.report.layout;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import java.util.Set;

/**
 * Selects the findings that a text or Markdown report shows in full. It changes neither the verdict nor the exit code.
 *
 * @param namespaces empty for all
 * @param rules empty for all
 */
public record Detail(boolean all, Set<String> namespaces, Set<String> rules) {
    public static final Detail BRIEF = new Detail(false, Set.of(), Set.of());
    public static final Detail FULL = new Detail(true, Set.of(), Set.of());

    /** A user who names a rule or a namespace wants those findings in full. */
    public boolean abbreviates() {
        return equals(BRIEF);
    }

    public boolean includes(Finding finding) {
        ObjectRef object = finding.object();
        return (rules.isEmpty() || rules.contains(finding.rule().text()))
                && (namespaces.isEmpty()
                        || (object != null && object.namespace() != null && namespaces.contains(object.namespace())));
    }
}
