package dev.upshift.kube;

import static java.util.stream.Collectors.toMap;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.ListedKind;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.mapping.SelectorMapper;
import dev.upshift.kube.mapping.WebhookRules;
import dev.upshift.manifest.HelmStorage;
import dev.upshift.manifest.KubeObjectReader;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.policy.scheduling.Selectors;
import dev.upshift.port.PortException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads one part of the inventory. Objects are reduced to the needed fields while they are streamed, and no Secret's
 * data is kept.
 */
final class InventoryReader {
    private static final Pattern DEPRECATED_CALL =
            Pattern.compile("apiserver_requested_deprecated_apis\\{(.*)} 1\\b.*");
    private static final Pattern METRIC_LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

    /** The adapter does not have the user's catalog, and only alpha and beta versions have ever been removed. */
    private static final Predicate<String> IS_PRERELEASE =
            Pattern.compile("v\\d+(alpha|beta)\\d+$").asPredicate();

    private final ApiServer server;
    private final Lists lists;
    private final Map<String, List<String>> versionsByGroup = new HashMap<>();

    InventoryReader(ApiServer server) {
        this.server = server;
        lists = new Lists(server);
    }

    Inventory read(Inventory.Part part) {
        Inventory.Builder found = new Inventory.Builder();
        if (part == Inventory.Part.METRICS) {
            deprecatedCalls().forEach(found::addDeprecatedCall);
        }
        for (ListedKind listed : ListedKind.of(part)) {
            try {
                (part == Inventory.Part.HELM_RELEASES ? releases(listed) : objects(listed)).forEach(found::addAll);
            } catch (PortException e) {
                if (e.permission().isEmpty()) {
                    throw e;
                }
                found.add(e.asUnread(Source.of(part.source().type(), listed.plural())));
            }
        }
        if (part == Inventory.Part.EXTENSIONS) {
            Catalog.bundled().components().components().values().forEach(component -> readOldApis(component, found));
        }
        return found.build();
    }

    /** Lists a component's objects only while the cluster serves one of its old API versions. */
    private void readOldApis(Components.Component component, Inventory.Builder found) {
        Map<String, Optional<List<ApiUse>>> byResource = new HashMap<>();
        new TreeMap<>(component.oldApis()).forEach((apiVersion, old) -> {
            String group = apiVersion.substring(0, apiVersion.indexOf('/'));
            if (old.resources().isEmpty() || !versionsOf(group).contains(apiVersion)) {
                return;
            }
            List<Optional<List<ApiUse>>> answers = old.resources().stream()
                    .map(plural -> byResource.computeIfAbsent(plural + "." + group, unused -> writes(group, plural)))
                    .toList();
            answers.stream()
                    .flatMap(Optional::stream)
                    .flatMap(List::stream)
                    .filter(use -> use.apiVersion().equals(apiVersion))
                    .forEach(found::add);
            if (answers.stream().allMatch(Optional::isPresent)) {
                found.addCheckedApi(apiVersion);
            }
        });
    }

    /**
     * Empty if the list fails: not every role may read it, and the component's conversion webhook may be down. That is
     * not reported as an unreadable source, because the advice then names the API version as one that may be in use.
     */
    private Optional<List<ApiUse>> writes(String group, String plural) {
        return PortException.ifReadable(() -> {
            for (String apiVersion : versionsOf(group)) {
                JsonNode resource = resourceIn(apiVersion, plural);
                if (resource.isObject()) {
                    ListedKind listed = ListedKind.metadata(group, plural, KubeFields.text(resource, "kind"));
                    return Lists.withFieldSets(server)
                            .read(
                                    listed.firstPage(apiVersion),
                                    object -> ComponentObjects.writtenAs(
                                            object, KubeObjectReader.refOf(object, apiVersion, listed.kind())));
                }
            }
            return List.of();
        });
    }

    private List<Inventory> objects(ListedKind listed) {
        return list(listed, (object, ref) -> {
            Inventory.Builder found = new Inventory.Builder();
            Source source = Source.of(Source.Type.OBJECTS);
            new KubeObjectReader(IS_PRERELEASE, found).readServed(object, ref, source);
            if (ref.is(ObjectKind.HORIZONTAL_POD_AUTOSCALER)) {
                found.add(autoscaler(object));
            } else if (ref.is(ObjectKind.MUTATING_WEBHOOK_CONFIGURATION)
                    || ref.is(ObjectKind.VALIDATING_WEBHOOK_CONFIGURATION)) {
                object.path("webhooks").forEach(webhook -> {
                    webhook(webhook, ref).ifPresent(found::add);
                    webhookFeatures(webhook, ref, source).forEach(found::add);
                });
            } else if (ref.is(ObjectKind.SERVICE) && hasHandWrittenEndpoints(object, ref)) {
                found.add(new FeatureUsage(FeatureUsage.Kind.ENDPOINTS_API, ref, source, ""));
            }
            return Optional.of(found.build()).filter(inventory -> !inventory.equals(Inventory.EMPTY));
        });
    }

    private List<Inventory> releases(ListedKind listed) {
        Inventory.Builder found = new Inventory.Builder();
        Set<String> clusterScoped = Catalog.bundled().apis().clusterScoped();
        HelmStorage.current(
                        list(listed, (object, ref) -> HelmStorage.revisionIn(object, ref, Source.of(Source.Type.HELM))))
                .forEach(revision -> HelmStorage.read(revision, IS_PRERELEASE, clusterScoped, found));
        return List.of(found.build());
    }

    /**
     * Lists through the first version that serves the kind, in the server's order of preference. A beta is thus asked
     * for only where nothing has superseded it, so that Upshift never shows up among the callers of deprecated APIs.
     */
    <T> List<T> list(ListedKind listed, BiFunction<JsonNode, ObjectRef, Optional<T>> mapper) {
        for (String apiVersion : versionsOf(listed.group())) {
            if (serves(apiVersion, listed)) {
                return lists.read(
                        listed.firstPage(apiVersion),
                        object -> mapper.apply(object, KubeObjectReader.refOf(object, apiVersion, listed.kind())));
            }
        }
        return List.of();
    }

    /**
     * Uses API discovery, because listing a kind that is not served may be denied before it is reported as not found.
     */
    private boolean serves(String apiVersion, ListedKind listed) {
        return listed.group().isEmpty()
                || resourceIn(apiVersion, listed.plural()).isObject();
    }

    private JsonNode resourceIn(String apiVersion, String plural) {
        return KubeFields.where(
                server.call(Request.ofPath("/apis/" + apiVersion, Request.JSON)).path("resources"), "name", plural);
    }

    private List<String> versionsOf(String group) {
        if (!group.isEmpty() && versionsByGroup.isEmpty()) {
            for (JsonNode served :
                    server.call(Request.ofPath("/apis", Request.JSON)).path("groups")) {
                versionsByGroup.put(
                        KubeFields.text(served, "name"),
                        KubeFields.each(served.path("versions"), version -> KubeFields.text(version, "groupVersion")));
            }
        }
        return group.isEmpty() ? List.of("v1") : versionsByGroup.getOrDefault(group, List.of());
    }

    private Optional<Inventory.Webhook> webhook(JsonNode webhook, ObjectRef configuration) {
        JsonNode service = webhook.at("/clientConfig/service");
        if (!service.isObject() || KubeFields.text(webhook, "failurePolicy").equals("Ignore")) {
            return Optional.empty();
        }
        String namespace = KubeFields.text(service, "namespace");
        return server.find(ApiResource.SERVICES, namespace, KubeFields.text(service, "name"))
                .map(found -> KubeFields.strings(found.at("/spec/selector")))
                .filter(selector -> !selector.isEmpty())
                .map(selector -> new Inventory.Webhook(
                        configuration,
                        KubeFields.text(webhook, "name"),
                        namespace,
                        LabelSelector.of(selector),
                        guards(webhook, "pods", "pods/eviction", "nodes"),
                        guardsRestart(webhook, namespace),
                        isOptIn(webhook),
                        interception(webhook)));
    }

    private @Nullable Interception interception(JsonNode webhook) {
        List<Interception.Write> writes = new WebhookRules(webhook).writes();
        return writes.isEmpty()
                ? null
                : new Interception(
                        writes,
                        selectsNamespace(webhook, "kube-system"),
                        SelectorMapper.labels(webhook.path("namespaceSelector")),
                        SelectorMapper.labels(webhook.path("objectSelector")));
    }

    private boolean selectsNamespace(JsonNode webhook, String name) {
        LabelSelector selector = SelectorMapper.labels(webhook.path("namespaceSelector"));
        return selector.requirements().isEmpty()
                || server.find(ApiResource.NAMESPACES, null, name)
                        .filter(found -> Selectors.matches(selector, KubeFields.strings(found.at("/metadata/labels"))))
                        .isPresent();
    }

    private List<FeatureUsage> webhookFeatures(JsonNode webhook, ObjectRef configuration, Source source) {
        List<FeatureUsage.Kind> kinds = new ArrayList<>();
        if (webhook.path("rules").valueStream().anyMatch(rule -> names(rule, "resources", "pods/eviction"))) {
            kinds.add(FeatureUsage.Kind.EVICTION_WEBHOOK);
        }
        JsonNode service = webhook.at("/clientConfig/service");
        if (service.isObject()
                && !KubeFields.text(webhook, "failurePolicy").equals("Ignore")
                && guards(webhook, "pods", "pods/eviction", "nodes")
                && !isOptIn(webhook)
                && server.find(
                                ApiResource.SERVICES,
                                KubeFields.text(service, "namespace"),
                                KubeFields.text(service, "name"))
                        .isEmpty()) {
            kinds.add(FeatureUsage.Kind.POD_WEBHOOK_WITHOUT_SERVICE);
        }
        return kinds.stream()
                .map(kind -> new FeatureUsage(kind, configuration, source, KubeFields.text(webhook, "name")))
                .toList();
    }

    private static boolean isOptIn(JsonNode webhook) {
        return SelectorMapper.labels(webhook.path("namespaceSelector")).requirements().stream()
                .anyMatch(wanted -> wanted.operator() == LabelSelector.Operator.IN
                        || wanted.operator() == LabelSelector.Operator.EXISTS);
    }

    private boolean guardsRestart(JsonNode webhook, String ownNamespace) {
        return (guards(webhook, "nodes")
                        && new WebhookRules(webhook)
                                .matches(WebhookRules.Scope.CLUSTER, List.of("CREATE"), "", "nodes"))
                || (guards(webhook, "pods", "leases")
                        && Stream.of("kube-system", ownNamespace).anyMatch(name -> selectsNamespace(webhook, name)));
    }

    /** A webhook that selects its objects by label is called for few of them, if any. */
    private static boolean guards(JsonNode webhook, String... resources) {
        String[] orAll =
                Stream.concat(Stream.of(resources), Stream.of("*", "*/*")).toArray(String[]::new);
        return Selectors.matches(SelectorMapper.labels(webhook.path("objectSelector")), Map.of())
                && webhook.path("rules")
                        .valueStream()
                        .anyMatch(rule -> names(rule, "apiGroups", "", "coordination.k8s.io", "*")
                                && names(rule, "operations", "CREATE", "*")
                                && names(rule, "resources", orAll));
    }

    private static boolean names(JsonNode rule, String field, String... any) {
        return !Collections.disjoint(KubeFields.each(rule.path(field), JsonNode::asString), List.of(any));
    }

    static Inventory.Autoscaler autoscaler(JsonNode autoscaler) {
        JsonNode target = autoscaler.at("/spec/scaleTargetRef");
        return new Inventory.Autoscaler(
                ObjectRef.of(
                        KubeFields.text(target, "kind"),
                        KubeFields.namespace(autoscaler),
                        KubeFields.text(target, "name")),
                autoscaler.at("/spec/minReplicas").asInt(1));
    }

    /** Listing Endpoints to be sure would itself be a deprecated call. The API server and EKS keep two such Services. */
    private static boolean hasHandWrittenEndpoints(JsonNode service, ObjectRef ref) {
        return service.at("/spec/selector").isEmpty()
                && !KubeFields.text(service.path("spec"), "type").equals("ExternalName")
                && !Set.of("default/kubernetes", "kube-system/eks-extension-metrics-api")
                        .contains(ref.path());
    }

    private List<ObjectRef> deprecatedCalls() {
        return server.lines(
                Request.ofPath("/metrics", "text/plain, */*"),
                lines -> lines.map(DEPRECATED_CALL::matcher)
                        .filter(Matcher::matches)
                        .map(call -> calledResource(call.group(1)))
                        .toList());
    }

    private static ObjectRef calledResource(String metricLabels) {
        Map<String, String> labels = METRIC_LABEL
                .matcher(metricLabels)
                .results()
                .collect(toMap(label -> label.group(1), label -> label.group(2)));
        String group = labels.getOrDefault("group", "");
        String resource = labels.getOrDefault("resource", "");
        return new ObjectRef(
                (group.isEmpty() ? "" : group + "/") + labels.getOrDefault("version", ""), resource, null, resource);
    }
}
