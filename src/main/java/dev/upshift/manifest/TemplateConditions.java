package dev.upshift.manifest;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.upshift.catalog.ApiRemovals;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.VersionRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out the conditions of a chart's template, as far as they ask only about the cluster's {@code .Capabilities}. */
final class TemplateConditions {
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*+\"|`[^`]*+`|[()|]|[^\\s()|]++");
    private static final Pattern ABOUT_CLUSTER =
            Pattern.compile("(?i)capabilities|kube_?(target)?version|k8sversion|apiversion");
    private static final Pattern KUBE_VERSION = Pattern.compile("(?i)kube_?(target)?version|k8sversion");
    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "eq",
            sign -> sign == 0,
            "ne",
            sign -> sign != 0,
            "lt",
            sign -> sign < 0,
            "le",
            sign -> sign <= 0,
            "gt",
            sign -> sign > 0,
            "ge",
            sign -> sign >= 0);
    private static final int MOST_TOKENS = 200;

    private final ApiRemovals apis;
    private final KubeVersion target;
    private final Map<String, Value> variables = new HashMap<>();

    enum Truth {
        YES,
        NO,
        /** It depends on the chart's values, so any user may get either branch. */
        BY_VALUES,
        /** It depends on the cluster, in a way that cannot be worked out without rendering. */
        BY_CLUSTER;

        static Truth of(boolean holds) {
            return holds ? YES : NO;
        }

        Truth not() {
            return this == YES || this == NO ? of(this == NO) : this;
        }

        Truth and(Truth other) {
            if (this == NO || other == NO) {
                return NO;
            }
            return this == YES || other == BY_CLUSTER ? other : this;
        }
    }

    /** @param text the words that it was made from, with variables replaced */
    private record Value(String text, Truth truth) {
        private static final int LONGEST = 2000;

        static Value unknown(String text) {
            return new Value(
                    text.substring(0, Math.min(text.length(), LONGEST)),
                    ABOUT_CLUSTER.matcher(text).find() ? Truth.BY_CLUSTER : Truth.BY_VALUES);
        }

        String unquoted() {
            return text.replaceAll("[\"`]", "");
        }
    }

    TemplateConditions(ApiRemovals apis, KubeVersion target) {
        this.apis = apis;
        this.target = target;
    }

    Truth truthOf(String pipeline) {
        return valueOf(pipeline).truth();
    }

    /** A variable that is assigned again may have either value. */
    void assign(String variable, String pipeline, Truth reached) {
        Value value = valueOf(pipeline);
        Value earlier = variables.get(variable);
        if (earlier == null || reached == Truth.YES) {
            variables.put(variable, value);
        } else if (reached != Truth.NO) {
            Value either = Value.unknown(earlier.text() + " " + value.text());
            variables.put(variable, reached == Truth.BY_CLUSTER ? new Value(either.text(), reached) : either);
        }
    }

    private Value valueOf(String pipeline) {
        Deque<String> tokens =
                TOKEN.matcher(pipeline).results().map(MatchResult::group).collect(toCollection(ArrayDeque::new));
        return tokens.size() > MOST_TOKENS ? Value.unknown(pipeline) : pipeline(tokens);
    }

    /** Reads to the closing parenthesis. Each command's result is the last argument of the next. */
    private Value pipeline(Deque<String> tokens) {
        List<Value> words = new ArrayList<>();
        List<Value> piped = List.of();
        for (String token = tokens.poll(); token != null && !token.equals(")"); token = tokens.poll()) {
            if (token.equals("|")) {
                words.addAll(piped);
                piped = List.of(command(words));
                words = new ArrayList<>();
            } else {
                words.add(token.equals("(") ? pipeline(tokens) : variables.getOrDefault(token, Value.unknown(token)));
            }
        }
        words.addAll(piped);
        return command(words);
    }

    private Value command(List<Value> words) {
        if (words.size() == 1) {
            return words.get(0);
        }
        Value unknown = Value.unknown(words.stream().map(Value::text).collect(joining(" ")));
        return words.isEmpty()
                ? unknown
                : call(words.get(0).text(), words.subList(1, words.size()))
                        .map(truth -> new Value(unknown.text(), truth))
                        .orElse(unknown);
    }

    private Optional<Truth> call(String function, List<Value> arguments) {
        Stream<Truth> truths = arguments.stream().map(Value::truth);
        if (function.endsWith("APIVersions.Has")) {
            return served(arguments.get(0).unquoted());
        }
        return switch (function) {
            case "and" -> truths.reduce(Truth::and);
            case "or" -> truths.map(Truth::not).reduce(Truth::and).map(Truth::not);
            case "not" -> truths.findFirst().map(Truth::not);
            default -> arguments.size() == 2 ? compare(function, arguments.get(0), arguments.get(1)) : Optional.empty();
        };
    }

    private Optional<Truth> compare(String function, Value left, Value right) {
        if (function.equals("semverCompare")
                && KUBE_VERSION.matcher(right.text()).find()) {
            return VersionRange.tryParse(left.unquoted())
                    .filter(range -> range.holdsEveryPatchOf(target) || !range.holdsSomePatchOf(target))
                    .map(range -> Truth.of(range.holdsSomePatchOf(target)));
        }
        boolean minor =
                left.text().contains("KubeVersion.Minor") && right.unquoted().matches("\\d{1,3}");
        return Optional.ofNullable(minor ? COMPARISONS.get(function) : null)
                .map(holds -> Truth.of(holds.test(target.minor() - Integer.parseInt(right.unquoted()))));
    }

    /** @param api {@code group/version}, or {@code group/version/Kind} */
    private Optional<Truth> served(String api) {
        String[] parts = api.split("/", 3);
        if (parts.length < 2) {
            return Optional.empty();
        }
        if (apis.ofKindOrLast(parts[0] + "/" + parts[1], parts.length > 2 ? parts[2] : "")
                .filter(removal -> target.isAtLeast(removal.removedIn()))
                .isPresent()) {
            return Optional.of(Truth.NO);
        }
        return apis.successorsServedBy(target).stream()
                .filter(kind -> kind.equals(api) || kind.startsWith(api + "/"))
                .findAny()
                .map(kind -> Truth.YES);
    }
}
