package dev.upshift.check.apis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes an object and the evidence for it in findings, in the same way for a file and for a cluster. */
final class Sighting {
    private Sighting() {}

    /** No line goes into the fingerprint, so that a finding stays the same when the file is edited above it. */
    static Finding.Builder of(RuleId rule, Severity severity, ObjectRef object, Source source, String detail) {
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
            case TEMPLATE_FALLBACK -> named + ", in a branch of a template that the target may not take,";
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
            case EMBEDDED, QUOTED ->
                "%s, in %s, uses %s"
                        .formatted(subject(use.object(), Source.of(Source.Type.FILE)), where(use), use.apiVersion());
            case RESOURCE_TYPE ->
                "Terraform's %s manages its %s as %s"
                        .formatted(use.holder(), use.object().kind(), use.apiVersion());
            case REFERENCE, PATCH_TARGET ->
                "%s %s %s"
                        .formatted(
                                referrer(use),
                                source.type() == Source.Type.REFERENCE ? "refers to" : "selects",
                                (use.object().kind().isEmpty()
                                                ? ""
                                                : use.object().toString().strip() + " as ")
                                        + use.apiVersion());
            case METRIC ->
                "Since the API server started, a client has requested "
                        + use.object().kind() + " as " + use.apiVersion();
            default -> subject(use.object(), source) + " uses " + use.apiVersion();
        };
    }

    /** Whether the evidence shows that the API version reaches a cluster, and not only that it may. */
    static boolean isCertain(Source source) {
        return switch (source.type()) {
            case TEMPLATE_FALLBACK, QUOTED, REFERENCE, PATCH_TARGET -> false;
            default -> true;
        };
    }

    private static String where(ApiUse use) {
        return Stream.of(use.source().name(), use.holder())
                .filter(Objects::nonNull)
                .map(part -> part.toString().strip())
                .filter(part -> !part.isEmpty())
                .collect(joining(" of "));
    }

    private static String referrer(ApiUse use) {
        return requireNonNullElse(use.source().name(), "").isEmpty() ? where(use) : "The field " + where(use);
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
            case TEMPLATE_FALLBACK ->
                "Scan with --render to see whether the target takes this branch. If it does, " + change + ".";
            case QUOTED -> "If something applies it to a cluster, " + change + ".";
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
