package dev.upshift.store;

import dev.upshift.model.Names;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/**
 * Streams one document from a file, or says what is wrong with it. A first pass reads only as far as the envelope, so
 * that another kind or a newer format is reported as that, and not by the first field that fails to fit.
 */
record DocumentReader(Path file, DocumentKind kind) {
    private static final ObjectReader JSON = Json.MAPPER
            .reader()
            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.ACCEPT_FLOAT_AS_INT);

    <T> T read(Class<T> type) {
        try {
            Opener bytes = opener();
            pass(bytes, this::checkEnvelope);
            return pass(bytes, json -> body(json, type));
        } catch (IOException e) {
            throw IoFailures.unreadable(file, Reason.BAD_FILE, e);
        }
    }

    /** A pipe can be read only once, so it is held in memory. */
    private Opener opener() throws IOException {
        if (Files.isRegularFile(file)) {
            return () -> Files.newInputStream(file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readAllBytes();
            return () -> new ByteArrayInputStream(content);
        }
    }

    private <T> T pass(Opener bytes, Function<JsonParser, T> work) throws IOException {
        try (EndWatcher in = new EndWatcher(bytes.open());
                JsonParser json = JSON.createParser(in)) {
            enterObject(json);
            try {
                return work.apply(json);
            } catch (JacksonException e) {
                throw explain(e, json, in.reachedEnd);
            }
        } catch (JacksonException e) {
            rethrowDiskFailure(e);
            throw bad(isEncodingFailure(e) ? notText() : "is not JSON, so it is not " + kind.phrase(), e);
        }
    }

    private void enterObject(JsonParser json) {
        JsonToken first = json.nextToken();
        if (first == null) {
            throw bad("is empty");
        }
        if (first != JsonToken.START_OBJECT) {
            throw bad("is not " + kind.phrase() + ": it does not contain a JSON object");
        }
    }

    private DocumentKind checkEnvelope(JsonParser json) {
        JsonNode named = null;
        JsonNode format = null;
        while ((named == null || format == null) && json.nextToken() == JsonToken.PROPERTY_NAME) {
            String field = json.currentName();
            json.nextToken();
            switch (field) {
                case "kind" -> named = json.readValueAsTree();
                case "formatVersion" -> format = json.readValueAsTree();
                default -> json.skipChildren();
            }
        }
        checkKind(named);
        checkFormat(format);
        return kind;
    }

    private void checkKind(@Nullable JsonNode named) {
        if (named == null) {
            throw bad("is not " + kind.phrase() + ": it has no \"kind\" field");
        }
        String name = named.isString() ? named.asString() : "";
        if (!name.equals(Names.of(kind))) {
            throw bad(Arrays.stream(DocumentKind.values())
                    .filter(other -> Names.of(other).equals(name))
                    .map(other -> "is " + other.phrase() + ", not " + kind.phrase())
                    .findFirst()
                    .orElse("is not " + kind.phrase() + ": its kind is " + named));
        }
    }

    private void checkFormat(@Nullable JsonNode format) {
        if (format == null || !format.isNumber() || !format.canConvertToExactIntegral() || format.asDouble() < 1) {
            throw bad("is damaged: formatVersion must be a whole number from 1 up");
        }
        if (format.asDouble() > Documents.FORMAT_VERSION) {
            throw new UpshiftException(
                    Reason.NEWER_FORMAT,
                    "%s is in format %s, from a newer Upshift. This release (%s) reads format %d, and could misread it."
                            .formatted(file, format, ToolVersion.get(), Documents.FORMAT_VERSION),
                    "Use the release that wrote the file, or a later one.");
        }
    }

    private <T> T body(JsonParser json, Class<T> type) {
        T body = JSON.forType(type).readValue(json);
        String trailing = "is damaged: there is extra content after the end of the document, at line "
                + json.currentLocation().getLineNr();
        try {
            if (json.nextToken() != null) {
                throw bad(trailing);
            }
        } catch (JacksonException e) {
            throw bad(trailing, e);
        }
        return body;
    }

    private UpshiftException explain(JacksonException failure, JsonParser json, boolean atEnd) throws IOException {
        rethrowDiskFailure(failure);
        int line = json.currentLocation().getLineNr();
        if (atEnd) {
            return bad("is cut off: it ends at line " + line + ", in the middle of the document", failure);
        }
        if (isEncodingFailure(failure)) {
            return bad(notText(), failure);
        }
        if (failure instanceof DatabindException || failure instanceof InputCoercionException) {
            return bad(
                    "is damaged at line " + line + ": " + FieldFault.of(failure).description(), failure);
        }
        return bad("is not valid JSON at line " + line + ": " + syntaxFault(failure, json), failure);
    }

    /** The parser's own wording names its features and classes, which mean nothing to a user. */
    private static String syntaxFault(JacksonException failure, JsonParser json) {
        if (failure instanceof StreamConstraintsException) {
            return "a value is too long or too deeply nested";
        }
        if (String.valueOf(failure.getOriginalMessage()).startsWith("Duplicate")) {
            return "the field \"" + json.currentName() + "\" appears twice";
        }
        return "there is something unexpected near column "
                + json.currentLocation().getColumnNr();
    }

    private String notText() {
        return "is not UTF-8 or UTF-16 text, so it cannot be read as " + kind.phrase();
    }

    private static boolean isEncodingFailure(JacksonException failure) {
        return IoFailures.causeOf(failure).orElse(null) instanceof CharConversionException
                || String.valueOf(failure.getOriginalMessage()).startsWith("Invalid UTF-8");
    }

    private static void rethrowDiskFailure(JacksonException failure) throws IOException {
        Optional<IOException> cause = IoFailures.causeOf(failure);
        if (cause.isPresent() && !isEncodingFailure(failure)) {
            throw cause.get();
        }
    }

    private UpshiftException bad(String predicate) {
        return bad(predicate, null);
    }

    private UpshiftException bad(String predicate, @Nullable Throwable cause) {
        return new UpshiftException(new Problem(Reason.BAD_FILE, file + " " + predicate + ".", kind.remedy()), cause);
    }

    private interface Opener {
        InputStream open() throws IOException;
    }

    /** The parser asks for more only when it has used all it has: a failure after the end means a cut-off file. */
    private static final class EndWatcher extends FilterInputStream {
        private boolean reachedEnd;

        EndWatcher(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            reachedEnd |= count < 0;
            return count;
        }
    }
}
