package dev.upshift.check.apis;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import org.jspecify.annotations.Nullable;

/** Describes an object and the evidence for it in findings, in the same way for a file and for a cluster. */
final class Sighting {
    private Sighting() {}

    /** No line goes into the fingerprint, so that a finding stays the same when the file is edited above it. */
    static Finding.Builder of(String rule, Severity severity, ObjectRef object, Source source, String detail) {
        String file = requireNonNullElse(source.file(), "").replaceFirst("^(\\./)+", "");
        return Finding.of(rule, severity)
                .about(object)
                .from(source)
                .keyedBy(String.join("\n", file, Names.of(source.type()), detail));
    }

    /** The start of a sentence, up to its verb. */
    static String subject(ObjectRef object, Source source) {
        String named = object.name().isEmpty() ? "A " + object.kind() : object.toString();
        return switch (source.type()) {
            case TEMPLATE -> named + ", in an unrendered template,";
            case RENDERED -> named + ", as rendered,";
            case HELM -> named + ", in the stored manifest of Helm release " + source.name() + ",";
            case HELM_HOOK -> named + ", a stored hook of Helm release " + source.name() + ",";
            default -> named;
        };
    }

    static String using(ApiUse use) {
        Source source = use.source();
        return switch (source.type()) {
            case LAST_APPLIED ->
                use.object() + ", according to its last-applied annotation, was applied as " + use.apiVersion();
            case MANAGED_FIELDS ->
                use.object() + ", according to its managed fields, was written by " + source.name() + " as "
                        + use.apiVersion();
            case METRIC ->
                "Since the API server started, a client has requested "
                        + use.object().kind() + " as " + use.apiVersion();
            default -> subject(use.object(), source) + " uses " + use.apiVersion();
        };
    }

    /** What breaks, and what to do about it. */
    static String advice(Source source, @Nullable String replacement) {
        String change = replacement == null
                ? "stop using this kind, which has no replacement API version"
                : "use " + replacement;
        return switch (source.type()) {
            case HELM ->
                "The live object keeps working, but 'helm upgrade' fails once the API is gone. Before that, change the chart to "
                        + change
                        + ", and upgrade the release. After the API is removed, you need the mapkubeapis plugin to repair the release.";
            case HELM_HOOK ->
                "A rollback or an uninstall that runs the hook would fail. Change the chart to " + change
                        + ", and upgrade the release.";
            case LAST_APPLIED ->
                "The live object is fine; applying its source file again would fail. Change that file to " + change
                        + ", and apply it.";
            case MANAGED_FIELDS ->
                "The live object is fine, and the entry may be old. If that client still runs, change it to " + change
                        + ".";
            case METRIC -> "Find the caller in EKS's insights or the audit log, and change it to " + change + ".";
            default -> Character.toUpperCase(change.charAt(0)) + change.substring(1) + ".";
        };
    }
}
