package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A problem or fact that a rule found, with its fix.
 *
 * @param fingerprint the same for the same finding in every run
 * @param hop the Kubernetes version from which the finding applies
 * @param mayPass the condition often clears by itself, so gates wait for it before they stop
 * @param ignored set when an ignore in the settings covers the finding; it then blocks nothing
 * @param clusters in a fleet, the clusters that have this finding
 */
public record Finding(
        String rule,
        Severity severity,
        String summary,
        String fix,
        String fingerprint,
        @Nullable KubeVersion hop,
        @Nullable ObjectRef object,
        @Nullable Source source,
        @Nullable String removedIn,
        @Nullable String replacement,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean mayPass,
        @Nullable Ignored ignored,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean inBaseline,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> clusters) {

    public record Ignored(String reason, LocalDate expires) {}

    public static Builder blocker(String rule) {
        return of(rule, Severity.BLOCKER);
    }

    public static Builder warning(String rule) {
        return of(rule, Severity.WARNING);
    }

    public static Builder info(String rule) {
        return of(rule, Severity.INFO);
    }

    public static Builder of(String rule, Severity severity) {
        return new Builder(rule, severity);
    }

    public boolean blocks() {
        return severity == Severity.BLOCKER && counts();
    }

    /** Neither ignored nor known from a baseline. */
    public boolean counts() {
        return ignored == null && !inBaseline;
    }

    /** A blocker becomes a warning; anything milder stays as it is. */
    public Finding softened() {
        return with(severity == Severity.BLOCKER ? Severity.WARNING : severity, ignored, inBaseline);
    }

    public Finding withFix(String other) {
        return new Finding(
                rule,
                severity,
                summary,
                other,
                fingerprint,
                hop,
                object,
                source,
                removedIn,
                replacement,
                mayPass,
                ignored,
                inBaseline,
                clusters);
    }

    /** A copy that is marked as a condition that may clear by itself. */
    public Finding passing() {
        return new Finding(
                rule,
                severity,
                summary,
                fix,
                fingerprint,
                hop,
                object,
                source,
                removedIn,
                replacement,
                true,
                ignored,
                inBaseline,
                clusters);
    }

    public Finding asNote() {
        return with(Severity.INFO, ignored, inBaseline);
    }

    /** A copy for another occurrence in the same file, with its own fingerprint. */
    public Finding repeated(int occurrence) {
        return placed(fingerprint + "-" + occurrence, source, clusters);
    }

    public Finding known() {
        return with(severity, ignored, true);
    }

    public Finding ignoredBecause(Ignored why) {
        return with(severity, why, inBaseline);
    }

    public Finding inClusters(List<String> names) {
        return placed(fingerprint, source, List.copyOf(names));
    }

    Finding inFile(String file) {
        return placed(
                fingerprint,
                source == null
                        ? Source.inFile(file, null)
                        : new Source(source.type(), source.name(), file, source.line()),
                clusters);
    }

    private Finding placed(String identity, @Nullable Source place, List<String> names) {
        return new Finding(
                rule,
                severity,
                summary,
                fix,
                identity,
                hop,
                object,
                place,
                removedIn,
                replacement,
                mayPass,
                ignored,
                inBaseline,
                names);
    }

    private Finding with(Severity level, @Nullable Ignored why, boolean known) {
        return new Finding(
                rule,
                level,
                summary,
                fix,
                fingerprint,
                hop,
                object,
                source,
                removedIn,
                replacement,
                mayPass,
                why,
                known,
                clusters);
    }

    /** Collects the optional parts; {@link #saying} finishes the finding. */
    public static final class Builder {
        private final String rule;
        private final Severity severity;
        private @Nullable KubeVersion hop;
        private @Nullable ObjectRef object;
        private @Nullable Source source;
        private @Nullable String removedIn;
        private @Nullable String replacement;
        private String detail = "";
        private boolean mayPass;

        private Builder(String rule, Severity severity) {
            this.rule = rule;
            this.severity = severity;
        }

        public Builder at(@Nullable KubeVersion version) {
            hop = version;
            return this;
        }

        public Builder about(ObjectRef subject) {
            object = subject;
            return this;
        }

        public Builder from(Source evidence) {
            source = evidence;
            return this;
        }

        /** Tells apart several findings of one rule about one object. */
        public Builder keyedBy(String key) {
            detail = key;
            return this;
        }

        /** The release is Kubernetes's, or a component's. */
        public Builder removedIn(String release, @Nullable String successor) {
            removedIn = release;
            replacement = successor;
            return this;
        }

        public Builder mayPass() {
            mayPass = true;
            return this;
        }

        public Finding saying(String summary, String fix) {
            String fingerprint =
                    Digests.sha256(rule + "\n" + object + "\n" + detail).substring(0, 16);
            return new Finding(
                    rule,
                    severity,
                    summary,
                    fix,
                    fingerprint,
                    hop,
                    object,
                    source,
                    removedIn,
                    replacement,
                    mayPass,
                    null,
                    false,
                    List.of());
        }
    }
}
