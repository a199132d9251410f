package dev.upshift.kube;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Label;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Karpenter's NodePools and EC2NodeClasses, from and to JSON. */
final class KarpenterObjects {
    static final Listed POOLS = Listed.whole("karpenter.sh", "nodepools", "NodePool");
    static final Listed CLASSES = Listed.whole("karpenter.k8s.aws", "ec2nodeclasses", "EC2NodeClass");

    private static final String AUTO_MODE_GROUP = "eks.amazonaws.com";
    private static final Pattern METRIC = Pattern.compile("\\bkarpenter_\\w+");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)\\s*(?:=~|!~|!=|=)\\s*[\"']([^\"']*)[\"']");

    private KarpenterObjects() {}

    /** Empty for one of Auto Mode's. */
    static Optional<NodePool> pool(JsonNode object) {
        JsonNode template = object.at("/spec/template");
        JsonNode nodeClass = template.at("/spec/nodeClassRef");
        if (Fields.text(nodeClass, "group").equals(AUTO_MODE_GROUP)) {
            return Optional.empty();
        }
        Stream<Label> required = template.at("/spec/requirements")
                .valueStream()
                .filter(term -> Fields.text(term, "operator").equals("In")
                        && term.path("values").size() == 1)
                .map(term ->
                        new Label(Fields.text(term, "key"), term.at("/values/0").asString("")));
        Stream<Label> given = Fields.strings(template.at("/metadata/labels")).entrySet().stream()
                .map(label -> new Label(label.getKey(), label.getValue()));
        List<NodePool.Budget> budgets = Fields.each(
                object.at("/spec/disruption/budgets"),
                budget -> new NodePool.Budget(
                        Fields.text(budget, "nodes"),
                        Fields.each(budget.path("reasons"), JsonNode::asString),
                        Fields.optionalText(budget, "schedule"),
                        Fields.optionalText(budget, "duration")));
        return Optional.of(new NodePool(
                Fields.name(object),
                Owners.of(object),
                Fields.text(nodeClass, "name"),
                nodeClass.hasNonNull("group") && nodeClass.hasNonNull("kind"),
                Fields.isReady(object),
                Stream.concat(required, given).toList(),
                budgets,
                object.at("/spec/limits").get("cpu"),
                Fields.optionalText(template.path("spec"), "terminationGracePeriod")));
    }

    static NodeClass nodeClass(JsonNode object) {
        JsonNode spec = object.path("spec");
        AmiChoice amis = new AmiChoice(
                Fields.optionalText(spec, "amiFamily"),
                spec.path("amiSelectorTerms").valueStream().toList());
        return new NodeClass(
                Fields.name(object),
                Owners.of(object),
                Fields.isReady(object),
                amis,
                Fields.text(spec, "instanceStorePolicy").equals("RAID0"),
                spec.has("placementGroupSelector"));
    }

    static Optional<MetricUse> metricUse(JsonNode rule, ObjectRef ref) {
        List<String> terms = rule.findValues("expr").stream()
                .map(expression -> expression.asString(""))
                .filter(METRIC.asPredicate())
                .flatMap(expression -> Stream.concat(
                        METRIC.matcher(expression).results().map(name -> name.group()),
                        MATCHER.matcher(expression)
                                .results()
                                .flatMap(match -> Stream.of(match.group(2).split("\\|"))
                                        .map(value -> match.group(1) + "=" + value))))
                .distinct()
                .sorted()
                .toList();
        return terms.isEmpty() ? Optional.empty() : Optional.of(new MetricUse(ref, terms));
    }

    /** With no limit and no budget of the original's, which could keep its one node from coming or going. */
    static ObjectNode testPool(String name, JsonNode like) {
        ObjectNode pool = Fields.object().put("apiVersion", "karpenter.sh/v1").put("kind", "NodePool");
        pool.putObject("metadata").put("name", name).putObject("labels").put(NodePool.TEST_LABEL, "true");
        pool.withObject("/spec").set("template", like.at("/spec/template").deepCopy());
        pool.withObject("/spec/template/metadata/labels").put(NodePool.TEST_LABEL, "true");
        pool.withObject("/spec/template/spec")
                .putArray("taints")
                .addObject()
                .put("key", NodePool.TEST_LABEL)
                .put("effect", "NoSchedule");
        return pool;
    }
}
