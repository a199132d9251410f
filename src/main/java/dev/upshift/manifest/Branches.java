package dev.upshift.manifest;

import dev.upshift.catalog.ApiRemovals;
import dev.upshift.manifest.TemplateConditions.Truth;
import dev.upshift.model.KubeVersion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A template without the branches that a cluster of the target version never takes. Every line keeps its number. */
final class Branches {
    private static final Pattern ACTION = Pattern.compile("\\{\\{-?\\s*+((?:(?!\\{\\{).)*?)-?}}", Pattern.DOTALL);
    private static final Pattern KEYWORD = Pattern.compile(
            "(?s)(else\\s+if|else|if|end|range|with|define|block|\\$\\w+(?=\\s*:?=))\\b(?:\\s*:?=)?(.*)");

    /** Takes the place of an action that is decided, so that the document is still known to be a template. */
    private static final String DECIDED = "{{/**/}}";

    private final StringBuilder text = new StringBuilder();
    private final BitSet undecided = new BitSet();
    private final Deque<Choice> open = new ArrayDeque<>();
    private final Map<String, List<String>> helpers = new HashMap<>();
    private @Nullable List<String> helper;
    private int line = 1;

    /**
     * An {@code if} or another action that has an {@code end}.
     *
     * @param reached whether the current branch is taken
     * @param rest whether a later branch can be
     */
    private record Choice(Truth reached, Truth rest) {
        static Choice of(Truth around, Truth condition) {
            return new Choice(around.and(condition), around.and(condition.not()));
        }
    }

    private Branches() {}

    static Branches of(String template, ApiRemovals apis, KubeVersion target) {
        Branches branches = new Branches();
        TemplateConditions conditions = new TemplateConditions(apis, target);
        int at = 0;
        for (Matcher action = ACTION.matcher(template); action.find(); at = action.end()) {
            branches.print(template.substring(at, action.start()));
            branches.act(action.group(), KEYWORD.matcher(action.group(1)), conditions);
        }
        branches.print(template.substring(at));
        return branches;
    }

    String text() {
        return text.toString();
    }

    /** Whether the line depends on the cluster in a way that could not be worked out. */
    boolean isUndecided(int number) {
        return undecided.get(number);
    }

    /** For each helper that it defines, the text and the actions that may print something. */
    Map<String, List<String>> helpers() {
        return helpers;
    }

    private Truth reached() {
        return open.isEmpty() ? Truth.YES : open.element().reached();
    }

    private void act(String action, Matcher keyword, TemplateConditions conditions) {
        if (!keyword.matches() || (open.isEmpty() && keyword.group(1).matches("(?s)else.*|end"))) {
            print(action);
            return;
        }
        String word = keyword.group(1).replaceAll("\\s+", " ");
        String pipeline = keyword.group(2);
        boolean decided = false;
        switch (word) {
            case "if" -> open.push(Choice.of(reached(), conditions.truthOf(pipeline)));
            case "else", "else if" -> {
                Choice earlier = open.pop();
                open.push(Choice.of(earlier.rest(), pipeline.isBlank() ? Truth.YES : conditions.truthOf(pipeline)));
                decided = earlier.reached() == Truth.NO || reached() == Truth.NO;
            }
            case "end" -> {
                open.pop();
                helper = open.isEmpty() ? null : helper;
            }
            case "define" -> {
                open.push(Choice.of(reached(), Truth.YES));
                helper = helpers.computeIfAbsent(pipeline.strip().replace("\"", ""), unused -> new ArrayList<>());
            }
            case "range", "with", "block" -> open.push(Choice.of(reached(), Truth.BY_VALUES));
            default -> conditions.assign(word, pipeline, reached());
        }
        text.append(decided ? DECIDED : "");
        append(action, decided ? Truth.NO : Truth.YES);
    }

    private void print(String part) {
        if (helper != null && reached() != Truth.NO) {
            helper.add(part);
        }
        append(part, reached());
    }

    private void append(String part, Truth reached) {
        int breaks = (int) part.chars().filter(sign -> sign == '\n').count();
        text.append(reached == Truth.NO ? "\n".repeat(breaks) : part);
        if (reached == Truth.BY_CLUSTER && !part.isBlank()) {
            undecided.set(line, line + breaks + 1);
        }
        line += breaks;
    }
}
