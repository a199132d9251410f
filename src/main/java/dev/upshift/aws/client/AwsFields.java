package dev.upshift.aws.client;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Issue;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the fields of AWS's answers, any of which may be absent or hold a value newer than this release. */
public final class AwsFields {
    private static final Pattern WORD_BOUNDARY = Pattern.compile("(?<=[a-z])(?=[A-Z])");

    private AwsFields() {}

    public static String text(@Nullable String value) {
        return value == null ? "" : value;
    }

    public static int number(@Nullable Integer value) {
        return value == null ? 0 : value;
    }

    public static boolean flag(@Nullable Boolean value) {
        return value != null && value;
    }

    public static <T> T required(@Nullable T value, String what) {
        if (value == null) {
            throw AwsFailures.unreadable(what, null);
        }
        return value;
    }

    public static <T> T required(@Nullable String value, Function<String, Optional<T>> parser, String what) {
        return Optional.ofNullable(value).flatMap(parser).orElseThrow(() -> AwsFailures.unreadable(what, value));
    }

    /** Matches both of EKS's spellings, {@code IN_PROGRESS} and {@code InProgress}. */
    public static <E extends Enum<E>> E constant(@Nullable String value, E otherwise) {
        String name = WORD_BOUNDARY.matcher(text(value)).replaceAll("_").toUpperCase(Locale.ROOT);
        return Arrays.stream(otherwise.getDeclaringClass().getEnumConstants())
                .filter(constant -> constant.name().equals(name))
                .findFirst()
                .orElse(otherwise);
    }

    public static Optional<KubeVersion> kubeVersion(@Nullable String value) {
        return KubeVersion.tryParse(text(value));
    }

    public static Optional<Long> wholeNumber(String value) {
        return value.matches("\\d{1,18}") ? Optional.of(Long.parseLong(value)) : Optional.empty();
    }

    public static @Nullable LocalDate date(@Nullable Instant value) {
        return value == null ? null : LocalDate.ofInstant(value, ZoneOffset.UTC);
    }

    /** Maps the items of a list inside a structure that may be absent. */
    public static <S, T, R> List<R> each(@Nullable S structure, Function<S, List<T>> items, Function<T, R> mapper) {
        return structure == null
                ? List.of()
                : items.apply(structure).stream().map(mapper).toList();
    }

    public static Issue issue(@Nullable String code, @Nullable String message, List<String> resourceIds) {
        return new Issue(code == null ? "Unknown" : code, text(message), List.copyOf(resourceIds));
    }
}
