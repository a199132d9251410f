package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.upshift.model.Digests;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.CanonicalJson;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.FieldFault;
import dev.upshift.store.Json;
import dev.upshift.store.ToolVersion;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * A plan's file: the envelope, {@code digest}, then the plan's own fields. The digest covers the rest of the document in
 * {@linkplain CanonicalJson canonical form}. It is checked against the file's own JSON, not the records read from it,
 * so a plan stays intact when it is re-indented and when a later release adds fields to the records.
 */
public final class PlanFile {
    private static final String DIGEST = "digest";

    /** Unknown fields are refused, because a plan that is applied without one of its parts is a different plan. */
    private static final ObjectReader STRICT = Json.MAPPER
            .readerFor(Plan.class)
            .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .without(EnumFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE);

    private PlanFile() {}

    public static SavedPlan seal(Plan plan) {
        return new SavedPlan(digestOf(Json.MAPPER.readTree(Documents.formatLine(DocumentKind.PLAN, plan))), plan);
    }

    /** The digest includes Upshift's version, so use this only for plans that this version sealed. */
    public static void write(Path file, SavedPlan saved) {
        Documents.write(file, DocumentKind.PLAN, new Body(saved.digest(), saved.plan()));
    }

    /** Returns the text that {@link #write} would put in the file. */
    public static String format(SavedPlan saved) {
        return Documents.format(DocumentKind.PLAN, new Body(saved.digest(), saved.plan()));
    }

    /** Returns the file's own document, checked and indented. Its digest stays valid whichever version sealed it. */
    public static String reformat(Path file) {
        ObjectNode document = readIntact(file);
        bind(file, document.deepCopy());
        return Json.PRETTY.writeValueAsString(document) + "\n";
    }

    public static SavedPlan read(Path file) {
        return bind(file, readIntact(file));
    }

    private static ObjectNode readIntact(Path file) {
        ObjectNode document = Documents.read(file, DocumentKind.PLAN, ObjectNode.class);
        JsonNode claimed = document.path(DIGEST);
        ObjectNode content = Json.MAPPER.createObjectNode().setAll(document);
        content.remove(DIGEST);
        if (!claimed.isString() || !claimed.asString().equals(digestOf(content))) {
            throw new UpshiftException(
                    Reason.PLAN_EDITED,
                    file + " was changed after it was saved: its content does not match its digest. It is no longer"
                            + " the plan that was checked and reviewed.",
                    "Restore the file, or change the flags or settings and plan again.");
        }
        return document;
    }

    private static SavedPlan bind(Path file, ObjectNode document) {
        String digest = document.remove(DIGEST).asString();
        String writer = document.path("toolVersion").asString("unknown");
        try {
            return new SavedPlan(digest, STRICT.readValue(document.remove(Documents.ENVELOPE_FIELDS)));
        } catch (JacksonException e) {
            FieldFault fault = FieldFault.of(e);
            if (fault.unknown()) {
                throw new UpshiftException(
                        Reason.NEWER_FORMAT,
                        ("%s contains something that this Upshift version (%s) does not know, so it"
                                        + " cannot apply the plan: %s.")
                                .formatted(file, ToolVersion.get(), fault.description()),
                        "Use the Upshift version that created the plan (" + writer + ") or a later one, or plan again.",
                        e);
            }
            throw new UpshiftException(
                    Reason.BAD_FILE, file + " is not a complete plan: " + fault.description() + ".", "Plan again.", e);
        }
    }

    private static String digestOf(JsonNode content) {
        return Digests.sha256(CanonicalJson.of(content));
    }

    record Body(String digest, @JsonUnwrapped Plan plan) {}
}
