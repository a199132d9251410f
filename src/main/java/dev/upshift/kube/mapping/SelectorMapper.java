package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.LabelSelector.Operator;
import dev.upshift.model.kube.LabelSelector.Requirement;
import dev.upshift.model.kube.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Maps label selectors and node selector terms. */
public final class SelectorMapper {
    private static final Requirement NO_NODE = new Requirement(Node.HOSTNAME_LABEL, Operator.IN, List.of());

    private SelectorMapper() {}

    public static LabelSelector labels(JsonNode selector) {
        return both(
                LabelSelector.of(KubeFields.strings(selector.path("matchLabels")))
                        .requirements(),
                KubeFields.each(selector.path("matchExpressions"), SelectorMapper::requirement));
    }

    /** The node selector applies whichever affinity term matches, so it is added to each term. */
    static List<LabelSelector> nodeTerms(JsonNode podSpec) {
        LabelSelector always = LabelSelector.of(KubeFields.strings(podSpec.path("nodeSelector")));
        JsonNode terms =
                podSpec.at("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms");
        if (terms.isEmpty()) {
            return always.requirements().isEmpty() ? List.of() : List.of(always);
        }
        return KubeFields.each(terms, term -> both(always.requirements(), nodeTerm(term)));
    }

    private static List<Requirement> nodeTerm(JsonNode term) {
        List<Requirement> requirements =
                new ArrayList<>(KubeFields.each(term.path("matchExpressions"), SelectorMapper::requirement));
        // The only field that can be matched is the node's name, which its hostname label repeats.
        for (Requirement field : KubeFields.each(term.path("matchFields"), SelectorMapper::requirement)) {
            requirements.add(new Requirement(Node.HOSTNAME_LABEL, field.operator(), field.values()));
        }
        return requirements.isEmpty() ? List.of(NO_NODE) : requirements;
    }

    private static LabelSelector both(List<Requirement> first, List<Requirement> second) {
        return new LabelSelector(Stream.concat(first.stream(), second.stream()).toList());
    }

    static Requirement requirement(JsonNode expression) {
        Operator operator = switch (KubeFields.text(expression, "operator")) {
            case "NotIn" -> Operator.NOT_IN;
            case "Exists" -> Operator.EXISTS;
            case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
            case "Gt" -> Operator.GT;
            case "Lt" -> Operator.LT;
            default -> Operator.IN;
        };
        return new Requirement(
                KubeFields.text(expression, "key"),
                operator,
                KubeFields.each(expression.path("values"), JsonNode::asString));
    }
}
