package dev.upshift.manifest;

import static java.util.stream.Collectors.toSet;

import dev.upshift.manifest.tree.Trees;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.kube.FeatureUsage.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The detectors that find each kind of feature usage in an object. */
final class Detectors {
    private static final String APPARMOR = "container.apparmor.security.beta.kubernetes.io/";
    private static final String MOUNTABLE_SECRETS = "kubernetes.io/enforce-mountable-secrets";
    private static final String TOKEN_LAST_USED = "kubernetes.io/legacy-token-last-used";
    private static final String TOKEN_INVALID = "kubernetes.io/legacy-token-invalid-since";
    private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final Pattern IPVS = Pattern.compile("(?m)^\\s*\"?mode\"?:\\s*[\"']?ipvs\\b");
    private static final Pattern DROPPED_METRIC =
            Pattern.compile("\\bcontainer_(cpu_load_(d_)?average_10s|tasks_state)\\b");
    private static final Pattern GENERATED_TOKEN = Pattern.compile(".*-token-[a-z0-9]{5}");
    private static final Pattern UNDER_SIX_GIB = Pattern.compile("[0-5](\\.\\d+)?Gi?|6G");

    static final List<Consumer<InspectedObject>> ALL = List.of(
            Detectors::gitRepo,
            Detectors::appArmor,
            Detectors::externalIps,
            Detectors::mountableSecrets,
            ofKind("", "Secret", Detectors::legacyToken),
            Detectors::ipvs,
            Detectors::pvcWithoutClass,
            Detectors::undisruptableNode,
            Detectors::storedVersions,
            Addresses::inspect,
            ofKind(RBAC, "RoleBinding", Detectors::anonymous),
            ofKind(RBAC, "ClusterRoleBinding", Detectors::anonymous),
            ofKind("", "Endpoints", Detectors::endpoints),
            ofKind("storage.k8s.io", "VolumeAttributesClass", Detectors::betaAttributesClass),
            ofKind("storage.k8s.io", "CSIDriver", Detectors::seLinuxDriver),
            ofKind("networking.k8s.io", "IngressClass", Detectors::ingressNginx),
            ofKind("apiregistration.k8s.io", "APIService", Detectors::unavailable),
            ofKind("monitoring.coreos.com", "PrometheusRule", Detectors::droppedMetrics),
            ofKind("karpenter.sh", "NodePool", Detectors::autoModePool),
            ofKind("karpenter.k8s.aws", "EC2NodeClass", Detectors::nodeClass));

    private Detectors() {}

    private static Consumer<InspectedObject> ofKind(String group, String kind, Consumer<InspectedObject> detector) {
        return subject -> {
            if (subject.is(group, kind)) {
                detector.accept(subject);
            }
        };
    }

    private static void gitRepo(InspectedObject subject) {
        for (JsonNode volume : subject.pod().at("/spec/volumes")) {
            if (volume.hasNonNull("gitRepo")) {
                subject.has(Kind.GIT_REPO_VOLUME, volume, "gitRepo", Trees.text(volume, "name"));
            }
        }
    }

    private static void appArmor(InspectedObject subject) {
        JsonNode annotations = subject.pod().at("/metadata/annotations");
        annotations.propertyNames().stream()
                .filter(key -> key.startsWith(APPARMOR))
                .findFirst()
                .ifPresent(key -> subject.has(Kind.APPARMOR_ANNOTATION, annotations, key, ""));
    }

    private static void externalIps(InspectedObject subject) {
        if (subject.isCore(ObjectKind.SERVICE)
                && !subject.at("/spec/externalIPs").isEmpty()) {
            subject.has(Kind.SERVICE_EXTERNAL_IPS, subject.at("/spec"), "externalIPs", "");
        }
    }

    private static void mountableSecrets(InspectedObject subject) {
        JsonNode annotations = subject.at("/metadata/annotations");
        if (subject.is("", "ServiceAccount") && annotations.has(MOUNTABLE_SECRETS)) {
            subject.has(Kind.ENFORCE_MOUNTABLE_SECRETS, annotations, MOUNTABLE_SECRETS, "");
        }
    }

    /** A manually created token also gets the first label, but it is never cleaned up and has no generated name. */
    private static void legacyToken(InspectedObject subject) {
        JsonNode labels = subject.at("/metadata/labels");
        if (labels.has(TOKEN_INVALID)
                || (labels.has(TOKEN_LAST_USED)
                        && GENERATED_TOKEN.matcher(subject.ref().name()).matches())) {
            subject.has(Kind.LEGACY_TOKEN_SECRET);
        }
    }

    private static void ipvs(InspectedObject subject) {
        if (subject.isCore(ObjectKind.CONFIG_MAP) && subject.ref().name().startsWith("kube-proxy")) {
            Stream.of("config", "config.conf")
                    .filter(key ->
                            IPVS.matcher(Trees.text(subject.at("/data"), key)).find())
                    .forEach(key -> subject.has(Kind.IPVS_MODE, subject.at("/data"), key, ""));
        }
    }

    /** Where there is a default class, the API server has filled it in. */
    private static void pvcWithoutClass(InspectedObject subject) {
        JsonNode spec = subject.at("/spec");
        if (subject.isCore(ObjectKind.PERSISTENT_VOLUME_CLAIM)
                && subject.text("/status/phase").equals("Pending")
                && !spec.has("storageClassName")
                && !spec.has("volumeName")) {
            subject.has(Kind.NO_STORAGE_CLASS);
        }
    }

    private static void undisruptableNode(InspectedObject subject) {
        if (subject.isCore(ObjectKind.NODE)
                && Trees.text(subject.at("/metadata/annotations"), DO_NOT_DISRUPT)
                        .equals("true")) {
            subject.has(Kind.DO_NOT_DISRUPT_NODE);
        }
    }

    private static void storedVersions(InspectedObject subject) {
        if (subject.is("apiextensions.k8s.io", "CustomResourceDefinition")) {
            Set<String> storage = subject.at("/spec/versions")
                    .valueStream()
                    .filter(version -> version.path("storage").asBoolean(false))
                    .map(version -> Trees.text(version, "name"))
                    .collect(toSet());
            subject.at("/status/storedVersions")
                    .valueStream()
                    .map(version -> version.asString(""))
                    .filter(version -> !storage.isEmpty() && !storage.contains(version))
                    .forEach(version ->
                            subject.has(Kind.STALE_STORED_VERSION, subject.at("/status"), "storedVersions", version));
        }
    }

    private static void anonymous(InspectedObject subject) {
        if (!subject.text("/roleRef/name").equals("system:public-info-viewer")) {
            subject.at("/subjects")
                    .valueStream()
                    .filter(who ->
                            Set.of("system:anonymous", "system:unauthenticated").contains(Trees.text(who, "name")))
                    .findFirst()
                    .ifPresent(who -> subject.has(Kind.ANONYMOUS_ACCESS, who, "name", Trees.text(who, "name")));
        }
    }

    /** An Endpoints object in a cluster was most likely created by the endpoints controller. */
    private static void endpoints(InspectedObject subject) {
        if (!subject.at("/metadata").has("uid")) {
            subject.has(Kind.ENDPOINTS_API);
        }
    }

    private static void betaAttributesClass(InspectedObject subject) {
        if (!"storage.k8s.io/v1".equals(subject.ref().apiVersion())) {
            subject.has(Kind.VOLUME_ATTRIBUTES_CLASS);
        }
    }

    private static void seLinuxDriver(InspectedObject subject) {
        if (subject.at("/spec/seLinuxMount").asBoolean(false)) {
            subject.has(Kind.SELINUX_MOUNT_DRIVER);
        }
    }

    private static void ingressNginx(InspectedObject subject) {
        if (subject.text("/spec/controller").equals("k8s.io/ingress-nginx")) {
            subject.has(Kind.INGRESS_NGINX_RETIRED, subject.at("/spec"), "controller", "");
        }
    }

    private static void unavailable(InspectedObject subject) {
        for (JsonNode condition : subject.at("/status/conditions")) {
            if (Trees.text(condition, "type").equals("Available")
                    && !Trees.text(condition, "status").equals("True")) {
                subject.has(Kind.UNAVAILABLE_API_SERVICE, condition, "status", Trees.text(condition, "reason"));
            }
        }
    }

    private static void droppedMetrics(InspectedObject subject) {
        for (JsonNode group : subject.at("/spec/groups")) {
            for (JsonNode rule : group.path("rules")) {
                Matcher metric = DROPPED_METRIC.matcher(Trees.text(rule, "expr"));
                if (metric.find()) {
                    subject.has(Kind.DROPPED_METRIC, rule, "expr", metric.group());
                }
            }
        }
    }

    private static void autoModePool(InspectedObject subject) {
        if (subject.text("/spec/template/spec/nodeClassRef/group").equals("eks.amazonaws.com")
                && !subject.at("/spec/disruption").has("consolidationPolicy")) {
            subject.has(Kind.AUTO_MODE_CONSOLIDATION);
        }
    }

    private static void nodeClass(InspectedObject subject) {
        JsonNode spec = subject.at("/spec");
        JsonNode aliased = spec.path("amiSelectorTerms")
                .valueStream()
                .filter(term -> term.has("alias"))
                .findFirst()
                .orElse(spec);
        String key = aliased.has("alias") ? "alias" : "amiFamily";
        String family = Trees.text(aliased, key).replaceFirst("@.*", "").toLowerCase(Locale.ROOT);
        if (family.equals("al2")) {
            subject.has(Kind.NODE_CLASS_AL2, aliased, key, "");
        }
        for (JsonNode device : spec.path("blockDeviceMappings")) {
            String size = Trees.text(device.path("ebs"), "volumeSize");
            if (family.equals("bottlerocket")
                    && Trees.text(device, "deviceName").equals("/dev/xvda")
                    && UNDER_SIX_GIB.matcher(size).matches()) {
                subject.has(Kind.BOTTLEROCKET_ROOT_VOLUME, device.path("ebs"), "volumeSize", size);
            }
        }
    }
}
