package dev.upshift.lab.cluster;

import static java.util.stream.Collectors.toMap;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A stand-in for CloudNativePG, with its labels, owner references and two PDBs. It keeps the pods of one database
 * running, and switches over when the primary's node is cordoned, but only to a Ready replica on a schedulable node.
 */
public final class DatabaseOperator implements AutoCloseable {
    private static final String ROLE = "cnpg.io/instanceRole";
    private static final String PRIMARY = "primary";
    private static final String REPLICA = "replica";

    private final Api api;
    private final String namespace;
    private final String name;
    private final int instances;
    private final JsonNode owner;
    private final Loop loop;
    private final AtomicInteger switchovers = new AtomicInteger();
    private volatile String primary;
    private volatile @Nullable String primaryUid;
    private volatile boolean primaryWasLost;

    private DatabaseOperator(Api api, String namespace, String name, int instances) {
        this.api = api;
        this.namespace = namespace;
        this.name = name;
        this.instances = instances;
        primary = name + "-1";
        api.define("postgresql.cnpg.io", "v1", "Cluster", true);
        api.create(YamlTemplates.object("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", namespace));
        api.create(YamlTemplates.object(
                "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %s, name: %s}}", namespace, name));
        JsonNode cluster = YamlTemplates.object(
                "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {namespace: %s, name: %s}, spec: {instances: %s}}",
                namespace, name, instances);
        api.create(cluster);
        owner = YamlTemplates.object(
                "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: %s, uid: %s, controller: true}",
                name, Mirror.uid(api.find(Api.pathOf(cluster)).orElseThrow()));
        api.create(budget(name + "-primary", PRIMARY, 1));
        if (instances >= 3) {
            api.create(budget(name, REPLICA, instances - 2));
        }
        loop = new Loop("database operator", this::reconcile);
    }

    /** Returns once every instance is Ready. The first is the primary. */
    public static DatabaseOperator start(Api api, String namespace, String name, int instances) {
        DatabaseOperator operator = new DatabaseOperator(api, namespace, name, instances);
        Await.until("the database to be Ready", operator::isHealthy);
        return operator;
    }

    public boolean isHealthy() {
        loop.requireWorking();
        return pods().stream().filter(DatabaseOperator::isReady).count() == instances;
    }

    public int switchovers() {
        return switchovers.get();
    }

    /** Whether a pod was deleted while it was the primary. */
    public boolean primaryWasLost() {
        return primaryWasLost;
    }

    private void reconcile() {
        Map<String, JsonNode> pods = pods().stream().collect(toMap(Api::name, pod -> pod));
        JsonNode leader = pods.get(primary);
        if (primaryUid != null && (leader == null || leader.at("/metadata").has("deletionTimestamp"))) {
            primaryWasLost = true;
        }
        primaryUid = leader == null ? null : Mirror.uid(leader);
        IntStream.rangeClosed(1, instances)
                .mapToObj(number -> name + "-" + number)
                .filter(instance -> !pods.containsKey(instance))
                .forEach(this::create);
        // The new primary is protected before the old one is let go.
        pods.values().stream()
                .sorted(Comparator.comparing(pod -> !Api.name(pod).equals(primary)))
                .forEach(this::label);
        if (leader != null && isOnCordonedNode(leader)) {
            pods.values().stream()
                    .filter(pod -> isReady(pod) && !isOnCordonedNode(pod))
                    .findFirst()
                    .ifPresent(replica -> {
                        primary = Api.name(replica);
                        primaryUid = Mirror.uid(replica);
                        switchovers.incrementAndGet();
                    });
        }
    }

    private void label(JsonNode pod) {
        String role = roleOf(Api.name(pod));
        if (!pod.at("/metadata/labels").path(ROLE).asString("").equals(role)) {
            api.patch(Api.podPath(pod), YamlTemplates.object("{metadata: {labels: {%s: %s}}}", ROLE, role));
        }
    }

    private void create(String instance) {
        api.create(YamlTemplates.object("""
    apiVersion: v1
    kind: Pod
    metadata:
      namespace: %1$s
      name: %2$s
      labels: {cnpg.io/cluster: %3$s, cnpg.io/instanceName: %2$s, cnpg.io/instanceRole: %4$s, cnpg.io/podRole: instance}
      ownerReferences: [%5$s]
    spec:
      serviceAccountName: %3$s
      terminationGracePeriodSeconds: 1800
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {cnpg.io/cluster: %3$s}}}
      containers:
        - {name: postgres, image: "lab/cloudnative-pg/postgresql:17.2", readinessProbe: {tcpSocket: {port: 5432}}}
      volumes:
        - {name: scratch-data, emptyDir: {}}
        - {name: shm, emptyDir: {medium: Memory}}
    """, namespace, instance, name, roleOf(instance), owner));
    }

    private JsonNode budget(String budgetName, String role, int minAvailable) {
        return YamlTemplates.object("""
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {namespace: %s, name: %s, ownerReferences: [%s]}
    spec: {minAvailable: %s, selector: {matchLabels: {cnpg.io/cluster: %s, cnpg.io/instanceRole: %s}}}
    """, namespace, budgetName, owner, minAvailable, name, role);
    }

    private String roleOf(String instance) {
        return instance.equals(primary) ? PRIMARY : REPLICA;
    }

    private List<JsonNode> pods() {
        return api.list("/api/v1/namespaces/" + namespace + "/pods?labelSelector=cnpg.io/cluster%3D" + name);
    }

    private boolean isOnCordonedNode(JsonNode pod) {
        String node = pod.at("/spec/nodeName").asString("");
        return !node.isEmpty()
                && api.find("/api/v1/nodes/" + node)
                        .filter(found -> found.at("/spec/unschedulable").asBoolean(false))
                        .isPresent();
    }

    private static boolean isReady(JsonNode pod) {
        return !pod.at("/metadata").has("deletionTimestamp")
                && pod.at("/status/conditions")
                        .valueStream()
                        .anyMatch(condition -> condition.path("type").asString().equals("Ready")
                                && condition.path("status").asString().equals("True"));
    }

    @Override
    public void close() {
        loop.close();
    }
}
