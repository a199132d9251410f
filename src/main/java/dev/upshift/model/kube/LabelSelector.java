package dev.upshift.model.kube;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All requirements must hold, so a selector with none selects everything. {@code matchLabels} become {@code IN}. */
public record LabelSelector(List<Requirement> requirements) {
    public record Requirement(String key, Operator operator, List<String> values) {}

    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST,
        GT,
        LT
    }

    public static LabelSelector of(Map<String, String> labels) {
        return new LabelSelector(new TreeMap<>(labels)
                .entrySet().stream()
                        .map(label -> new Requirement(label.getKey(), Operator.IN, List.of(label.getValue())))
                        .toList());
    }
}
