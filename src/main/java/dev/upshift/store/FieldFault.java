package dev.upshift.store;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.Names;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.exc.ValueInstantiationException;

/**
 * Describes why well-formed JSON does not fit a record, in the file's terms and not Java's.
 *
 * @param description a clause that starts with the field's path, such as {@code steps[2].why is missing}
 * @param unknown the file holds a field, type or value that a later release might have added
 */
public record FieldFault(String description, boolean unknown) {

    public static FieldFault of(JacksonException failure) {
        String path = pathOf(failure);
        if (failure instanceof UnrecognizedPropertyException) {
            return new FieldFault(path + " is an unknown field", true);
        }
        if (failure instanceof InvalidNullException) {
            return new FieldFault(path + " is missing", false);
        }
        if (failure instanceof InvalidTypeIdException typed) {
            return typed.getTypeId() == null
                    ? new FieldFault(path + " must be an object with a \"type\"", false)
                    : new FieldFault(path + " has the unknown type \"" + typed.getTypeId() + "\"", true);
        }
        if (failure instanceof InvalidFormatException format) {
            String expected = expected(format.getTargetType());
            String verb = String.valueOf(format.getOriginalMessage()).contains("Map key")
                    ? " has the key \"%s\", but each must be "
                    : " is \"%s\", but must be ";
            return new FieldFault(path + verb.formatted(format.getValue()) + expected, true);
        }
        if (failure instanceof MismatchedInputException mismatch) {
            return new FieldFault(path + " must be " + expected(mismatch.getTargetType()), false);
        }
        if (failure instanceof InputCoercionException) {
            return new FieldFault(path + " is out of range", false);
        }
        return new FieldFault(path + " is not valid" + refusal(failure), true);
    }

    /** The model's own parsers say what they wanted; subclasses such as NumberFormatException are the JDK's. */
    private static String refusal(JacksonException failure) {
        Throwable cause = failure.getCause();
        boolean ours = failure instanceof ValueInstantiationException
                && cause != null
                && cause.getClass() == IllegalArgumentException.class;
        return ours && cause != null ? " (" + cause.getMessage() + ")" : "";
    }

    private static String pathOf(JacksonException failure) {
        StringBuilder path = new StringBuilder();
        for (JacksonException.Reference part : failure.getPath()) {
            if (part.getPropertyName() != null) {
                path.append(path.isEmpty() ? "" : ".").append(part.getPropertyName());
            } else if (part.getIndex() >= 0) {
                path.append('[').append(part.getIndex()).append(']');
            }
        }
        return path.isEmpty() ? "the document" : path.toString();
    }

    private static String expected(@Nullable Class<?> type) {
        if (type == null) {
            return "another kind of value";
        }
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> Names.of((Enum<?>) constant))
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (Collection.class.isAssignableFrom(type)) {
            return "a list";
        }
        return switch (type.getSimpleName()) {
            case "int", "long", "Integer", "Long" -> "a whole number";
            case "BigDecimal" -> "a number such as 0.75";
            case "KubeVersion" -> "a Kubernetes version such as \"1.36\"";
            case "boolean", "Boolean" -> "true or false";
            case "Duration" -> "a duration such as \"1h30m\"";
            case "Instant" -> "a time such as \"2026-01-31T09:00:00Z\"";
            case "LocalDate" -> "a date written year-month-day, such as \"2026-01-31\"";
            case "String", "URI" -> "a string";
            default -> isWrittenAsString(type) ? "a string" : "a mapping of keys to values";
        };
    }

    private static boolean isWrittenAsString(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods()).anyMatch(method -> method.isAnnotationPresent(JsonValue.class));
    }
}
