package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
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
        RuleId rule,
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

    public static Builder blocker(RuleId rule) {
        return of(rule, Severity.BLOCKER);
    }

    public static Builder warning(RuleId rule) {
        return of(rule, Severity.WARNING);
    }

    public static Builder info(RuleId rule) {
        return of(rule, Severity.INFO);
    }

    public static Builder of(RuleId rule, Severity severity) {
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
        return severity == Severity.BLOCKER ? edited(copy -> copy.severity = Severity.WARNING) : this;
    }

    public Finding withFix(String other) {
        return new Builder(this).saying(summary, other);
    }

    /** A copy that is marked as a condition that may clear by itself. */
    public Finding passing() {
        return edited(Builder::mayPass);
    }

    /** A copy for another occurrence in the same file, with its own fingerprint. */
    public Finding repeated(int occurrence) {
        return edited(copy -> copy.fingerprint = fingerprint + "-" + occurrence);
    }

    public Finding known() {
        return edited(copy -> copy.inBaseline = true);
    }

    public Finding ignoredBecause(Ignored why) {
        return edited(copy -> copy.ignored = why);
    }

    public Finding inClusters(List<String> names) {
        return edited(copy -> copy.clusters = List.copyOf(names));
    }

    Finding inFile(String file) {
        return edited(copy -> copy.from(
                source == null
                        ? Source.inFile(file, null)
                        : new Source(source.type(), source.name(), file, source.line())));
    }

    private Finding edited(Consumer<Builder> edit) {
        Builder copy = new Builder(this);
        edit.accept(copy);
        return copy.saying(summary, fix);
    }

    /** Collects the optional parts; {@link #saying} finishes the finding. */
    public static final class Builder {
        private final RuleId rule;
        private Severity severity;
        private @Nullable String fingerprint;
        private @Nullable KubeVersion hop;
        private @Nullable ObjectRef object;
        private @Nullable Source source;
        private @Nullable String removedIn;
        private @Nullable String replacement;
        private String detail = "";
        private boolean mayPass;
        private @Nullable Ignored ignored;
        private boolean inBaseline;
        private List<String> clusters = List.of();

        private Builder(RuleId rule, Severity severity) {
            this.rule = rule;
            this.severity = severity;
        }

        private Builder(Finding original) {
            this(original.rule, original.severity);
            fingerprint = original.fingerprint;
            hop = original.hop;
            object = original.object;
            source = original.source;
            removedIn = original.removedIn;
            replacement = original.replacement;
            mayPass = original.mayPass;
            ignored = original.ignored;
            inBaseline = original.inBaseline;
            clusters = original.clusters;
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

            return new Finding(
                    rule,
                    severity,
                    summary,
                    fix,
                    fingerprint != null
                            ? fingerprint
                            : Digests.sha256(rule + "\n" + object + "\n" + detail)
                                    .substring(0, 16),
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
    }
}
