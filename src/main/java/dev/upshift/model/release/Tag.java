package dev.upshift.model.release;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A version as a release names it, which may be anything: {@code 1.31.2-gs2}, {@code v1.11.4-eksbuild.14}, an AMI's id. A
 * suffix counts as a later build of the same version, unless it is a word such as {@code rc}.
 */
public record Tag(@JsonValue String text) {
    private static final Pattern FORM = Pattern.compile("[vV]?(\\d++(?:\\.\\d++){0,9}+)([-+_.].*)?");
    private static final Pattern TOKEN = Pattern.compile("\\d+|[a-z]+");
    private static final Set<String> EARLY = Set.of("alpha", "beta", "rc", "pre", "preview", "dev", "snapshot");

    /** Of tags that are versions. */
    public static final Comparator<Tag> ORDER = Tag::compare;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Tag {}

    public static Tag of(Object version) {
        return new Tag(version.toString());
    }

    public boolean isVersion() {
        return FORM.matcher(text).matches();
    }

    public boolean isSameAs(Tag other) {
        return (isVersion() && other.isVersion()) ? compare(this, other) == 0 : text.equals(other.text);
    }

    /** False where either is no version. */
    public boolean isBefore(Tag other) {
        return isVersion() && other.isVersion() && compare(this, other) < 0;
    }

    /** Without a leading v. */
    public String bare() {
        return isVersion() ? text.replaceFirst("^[vV]", "") : text;
    }

    public Optional<Version> asVersion() {
        return Version.tryParse(text);
    }

    @Override
    public String toString() {
        return text;
    }

    private static int compare(Tag one, Tag other) {
        int byNumbers = compare(one.tokens(1), other.tokens(1), "0");
        return byNumbers != 0 ? byNumbers : compare(one.tokens(2), other.tokens(2), "");
    }

    private static int compare(List<String> one, List<String> other, String padding) {
        Comparator<String> byToken = Comparator.comparingInt(Tag::rankOf)
                .thenComparingInt(token -> isNumber(token) ? token.length() : 0)
                .thenComparing(Comparator.naturalOrder());
        return IntStream.range(0, Math.max(one.size(), other.size()))
                .map(at -> byToken.compare(
                        at < one.size() ? one.get(at) : padding, at < other.size() ? other.get(at) : padding))
                .filter(order -> order != 0)
                .findFirst()
                .orElse(0);
    }

    private static int rankOf(String token) {
        if (EARLY.contains(token)) {
            return -1;
        }
        return token.isEmpty() ? 0 : 1;
    }

    private static boolean isNumber(String token) {
        return !token.isEmpty() && Character.isDigit(token.charAt(0));
    }

    private List<String> tokens(int group) {
        Matcher form = FORM.matcher(text);
        String part = form.matches() ? Objects.requireNonNullElse(form.group(group), "") : "";
        return TOKEN.matcher(part.toLowerCase(Locale.ROOT))
                .results()
                .map(token -> token.group().replaceFirst("^0+(?=\\d)", ""))
                .toList();
    }
}
