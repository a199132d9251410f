package dev.upshift.kube.mapping;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Request;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Karpenter's NodePools and EC2NodeClasses, from and to JSON. */
public final class KarpenterObjects {
    public static final ListedKind POOLS = ListedKind.whole("karpenter.sh", "nodepools", "NodePool");
    public static final ListedKind CLASSES = ListedKind.whole("karpenter.k8s.aws", "ec2nodeclasses", "EC2NodeClass");

    public static final ListedKind CLAIMS =
            ListedKind.whole("karpenter.sh", "nodeclaims", ObjectKind.NODE_CLAIM.toString());

    /** Events about objects outside any namespace are kept in the default namespace. */
    public static final Request EVENTS =
            Request.firstPage(ApiResource.EVENTS, "default").where("involvedObject.apiVersion=karpenter.sh/v1");

    private static final String AUTO_MODE_GROUP = "eks.amazonaws.com";
    private static final Pattern ACCELERATOR_KEY = Pattern.compile(
            "karpenter\\.k8s\\.aws/instance-(gpu|accelerator)-.+|(nvidia|amd)\\.com/gpu|aws\\.amazon\\.com/neuron.*");
    private static final Set<String> TYPE_KEYS = Set.of(
            Node.INSTANCE_TYPE_LABEL, "karpenter.k8s.aws/instance-family", "karpenter.k8s.aws/instance-category");
    private static final Pattern ACCELERATED_TYPE = Pattern.compile("(g|gr|p|inf|trn|dl)(\\d.*)?");
    private static final Pattern METRIC = Pattern.compile("\\bkarpenter_\\w+");
    private static final Pattern MATCHER = Pattern.compile("(\\w+)\\s*(?:=~|!~|!=|=)\\s*[\"']([^\"']*)[\"']");

    private KarpenterObjects() {}

    /** Returns empty for a NodePool of EKS Auto Mode. */
    public static Optional<NodePool> pool(JsonNode object) {
        JsonNode template = object.at("/spec/template");
        JsonNode nodeClass = template.at("/spec/nodeClassRef");
        if (KubeFields.text(nodeClass, "group").equals(AUTO_MODE_GROUP)) {
            return Optional.empty();
        }
        Stream<Label> required = template.at("/spec/requirements")
                .valueStream()
                .filter(term -> KubeFields.text(term, "operator").equals("In")
                        && term.path("values").size() == 1)
                .map(term -> new Label(
                        KubeFields.text(term, "key"), term.at("/values/0").asString("")));
        Stream<Label> given = KubeFields.strings(template.at("/metadata/labels")).entrySet().stream()
                .map(label -> new Label(label.getKey(), label.getValue()));
        List<NodePool.Budget> budgets = KubeFields.each(
                object.at("/spec/disruption/budgets"),
                budget -> new NodePool.Budget(
                        KubeFields.text(budget, "nodes"),
                        KubeFields.each(budget.path("reasons"), JsonNode::asString),
                        KubeFields.optionalText(budget, "schedule"),
                        KubeFields.optionalText(budget, "duration")));
        return Optional.of(new NodePool(
                KubeFields.name(object),
                Owners.of(object),
                KubeFields.text(nodeClass, "name"),
                nodeClass.hasNonNull("group") && nodeClass.hasNonNull("kind"),
                KubeFields.isReady(object),
                Stream.concat(required, given).toList(),
                budgets,
                object.at("/spec/limits").get("cpu"),
                KubeFields.optionalText(template.path("spec"), "terminationGracePeriod"),
                object.path("spec").hasNonNull("replicas") ? KubeFields.count(object.path("spec"), "replicas") : null,
                limitsOf(object),
                problemOf(object),
                marksOf(object)));
    }

    /** Karpenter leaves a resource out of the status while no node has it. */
    private static List<NodePool.Limit> limitsOf(JsonNode pool) {
        JsonNode used = pool.at("/status/resources");
        JsonNode limits = pool.at("/spec/limits");
        return used.isObject()
                ? KubeFields.strings(limits).keySet().stream()
                        .map(resource -> new NodePool.Limit(resource, amount(limits, resource), amount(used, resource)))
                        .toList()
                : List.of();
    }

    private static long amount(JsonNode list, String resource) {
        String text = KubeFields.text(list, resource);
        return text.isEmpty()
                ? 0
                : new Quantity(text)
                        .getNumericalAmount()
                        .min(BigDecimal.valueOf(Long.MAX_VALUE))
                        .longValue();
    }

    /** The Ready condition's message only names the failing conditions, so their messages are used instead. */
    private static @Nullable String problemOf(JsonNode object) {
        if (KubeFields.isReady(object)) {
            return null;
        }
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> KubeFields.text(condition, "status").equals("False"))
                .min(Comparator.comparing(
                        condition -> KubeFields.text(condition, "type").equals("Ready")))
                .map(KarpenterObjects::reasonOf)
                .orElse(null);
    }

    private static String reasonOf(JsonNode condition) {
        return Stream.of("reason", "message")
                .map(field -> KubeFields.text(condition, field))
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(": "));
    }

    private static List<NodePool.Mark> marksOf(JsonNode pool) {
        List<NodePool.Mark> marks = new ArrayList<>();
        if (isForAccelerators(pool)) {
            marks.add(NodePool.Mark.ACCELERATORS);
        }
        if (isFromGit(pool) && FieldOwners.isUndeclared(pool, "spec", "disruption", "budgets")) {
            marks.add(NodePool.Mark.BUDGETS_NOT_IN_GIT);
        }
        return List.copyOf(marks);
    }

    public static boolean isFromGit(JsonNode object) {
        return Owners.of(object).isGitOps();
    }

    private static boolean isForAccelerators(JsonNode pool) {
        JsonNode template = pool.at("/spec/template/spec");
        JsonNode limits = pool.at("/spec/limits");
        Stream<String> keys = Stream.concat(
                template.path("taints").valueStream().map(taint -> KubeFields.text(taint, "key")),
                limits.propertyNames().stream().filter(resource -> amount(limits, resource) > 0));
        return keys.anyMatch(ACCELERATOR_KEY.asMatchPredicate())
                || template.path("requirements").valueStream().anyMatch(KarpenterObjects::asksForAccelerators);
    }

    private static boolean asksForAccelerators(JsonNode requirement) {
        String key = KubeFields.text(requirement, "key");
        String operator = KubeFields.text(requirement, "operator");
        if (TYPE_KEYS.contains(key)) {
            return operator.equals("In")
                    && requirement
                            .path("values")
                            .valueStream()
                            .map(value -> value.asString(""))
                            .anyMatch(ACCELERATED_TYPE.asMatchPredicate());
        }
        return ACCELERATOR_KEY.matcher(key).matches() && !operator.equals("DoesNotExist");
    }

    public static NodeClaim claim(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        JsonNode launched = KubeFields.condition(object, "Launched");
        boolean failed = launched.isObject()
                && !KubeFields.text(launched, "status").equals("True")
                && !KubeFields.text(launched, "reason").equals("AwaitingReconciliation");
        return new NodeClaim(
                KubeFields.name(object),
                KubeFields.text(metadata.path("labels"), Node.NODEPOOL_LABEL),
                KubeFields.optionalText(object.path("status"), "nodeName"),
                Instant.parse(KubeFields.text(metadata, "creationTimestamp")),
                KubeFields.text(KubeFields.condition(object, "Drifted"), "status")
                        .equals("True"),
                metadata.hasNonNull("deletionTimestamp"),
                failed ? reasonOf(launched) : null);
    }

    public static KarpenterEvent event(JsonNode object) {
        JsonNode about = object.path("involvedObject");
        Instant lastSeen = Stream.of("/series/lastObservedTime", "/lastTimestamp", "/metadata/creationTimestamp")
                .map(object::at)
                .filter(JsonNode::isString)
                .map(time -> Instant.parse(time.asString()))
                .findFirst()
                .orElse(Instant.EPOCH);
        return new KarpenterEvent(
                ObjectRef.of(KubeFields.text(about, "kind"), KubeFields.text(about, "name")),
                KubeFields.text(object, "reason"),
                KubeFields.text(object, "message"),
                lastSeen);
    }

    public static NodeClass nodeClass(JsonNode object) {
        JsonNode spec = object.path("spec");
        AmiChoice amis = new AmiChoice(
                KubeFields.optionalText(spec, "amiFamily"),
                spec.path("amiSelectorTerms").valueStream().toList());
        boolean raid0 = KubeFields.text(spec, "instanceStorePolicy").equals("RAID0");
        boolean placed = spec.has("placementGroupSelector");
        boolean ready = KubeFields.isReady(object);
        return new NodeClass(
                KubeFields.name(object), Owners.of(object), ready, amis, raid0, placed, problemOf(object), List.of());
    }

    public static Optional<MetricUse> metricUse(JsonNode rule, ObjectRef ref) {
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

    /** Omits the original's limits and disruption budgets, which could block the launch or removal of the test node. */
    public static ObjectNode testPool(String name, JsonNode like) {
        ObjectNode pool =
                KubeFields.object().put("apiVersion", "karpenter.sh/v1").put("kind", "NodePool");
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
