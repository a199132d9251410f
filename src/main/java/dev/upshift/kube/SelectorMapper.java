package dev.upshift.kube;

import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.LabelSelector.Operator;
import dev.upshift.model.kube.LabelSelector.Requirement;
import dev.upshift.model.kube.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Maps label selectors and node selector terms. */
final class SelectorMapper {
    private static final Requirement NO_NODE = new Requirement(Node.HOSTNAME_LABEL, Operator.IN, List.of());

    private SelectorMapper() {}

    static LabelSelector labels(JsonNode selector) {
        return both(
                LabelSelector.of(Fields.strings(selector.path("matchLabels"))).requirements(),
                Fields.each(selector.path("matchExpressions"), SelectorMapper::requirement));
    }

    /** The node selector holds whichever affinity term is met, so it is repeated in each. */
    static List<LabelSelector> nodeTerms(JsonNode podSpec) {
        LabelSelector always = LabelSelector.of(Fields.strings(podSpec.path("nodeSelector")));
        JsonNode terms =
                podSpec.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms");
        if (terms.isEmpty()) {
            return always.requirements().isEmpty() ? List.of() : List.of(always);
        }
        return Fields.each(terms, term -> both(always.requirements(), nodeTerm(term)));
    }

    private static List<Requirement> nodeTerm(JsonNode term) {
        List<Requirement> requirements =
                new ArrayList<>(Fields.each(term.path("matchExpressions"), SelectorMapper::requirement));
        // The only field that can be matched is the node's name, which its hostname label repeats.
        for (Requirement field : Fields.each(term.path("matchFields"), SelectorMapper::requirement)) {
            requirements.add(new Requirement(Node.HOSTNAME_LABEL, field.operator(), field.values()));
        }
        return requirements.isEmpty() ? List.of(NO_NODE) : requirements;
    }

    private static LabelSelector both(List<Requirement> first, List<Requirement> second) {
        return new LabelSelector(Stream.concat(first.stream(), second.stream()).toList());
    }

    static Requirement requirement(JsonNode expression) {
        Operator operator = switch (Fields.text(expression, "operator")) {
            case "NotIn" -> Operator.NOT_IN;
            case "Exists" -> Operator.EXISTS;
            case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
            case "Gt" -> Operator.GT;
            case "Lt" -> Operator.LT;
            default -> Operator.IN;
        };
        return new Requirement(
                Fields.text(expression, "key"), operator, Fields.each(expression.path("values"), JsonNode::asString));
    }
}
