package dev.upshift.port;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.StoredRelease;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Kubernetes calls for controllers: their Helm releases, their CRDs, and Karpenter's objects. */
public interface ControllerPort {
    Optional<Installation> installation(ObjectRef workload);

    ReleaseHistory history(ObjectRef release);

    /** The user's values in that revision. They can hold secrets. */
    ObjectNode values(ObjectRef release, int revision);

    StoredRelease stored(ObjectRef release, int revision);

    List<Crd> crds();

    /** Those of Auto Mode are left out. */
    List<NodePool> nodePools();

    List<NodeClass> nodeClasses();

    List<NodeClaim> nodeClaims();

    List<KarpenterEvent> karpenterEvents();

    List<MetricUse> metricUses();

    /** The CRDs of these groups, and Karpenter's NodePools and classes if theirs are among them, for {@code kubectl apply}. */
    List<JsonNode> export(List<String> crdGroups);

    /** Deletes Helm's record of a revision that never finished. Nothing that the revision made is touched. */
    @Changes
    void discardRevision(ObjectRef release, int revision);

    /** Assigns the CRD to the release, and tells Helm to keep it even if the release is uninstalled. */
    @Changes
    void adoptCrd(String name, ObjectRef release);

    /** Creates or updates it, with {@link Crd#CHART_MARK} in the same write. */
    @Changes
    void applyCrd(JsonNode crd, Version release);

    @Changes
    void setBudgets(String nodePool, List<NodePool.Budget> budgets);

    @Changes
    void setCpuLimit(String nodePool, @Nullable JsonNode limit);

    /** Of a static NodePool. */
    @Changes
    void setReplicas(String nodePool, int replicas);

    @Changes
    void setAmis(String nodeClass, AmiChoice amis);

    /** Karpenter then terminates their instances. */
    @Changes
    void deleteNodes(List<String> names);

    /**
     * Creates a copy of another NodePool, whose nodes have {@link NodePool#TEST_LABEL} for a label and for their only
     * taint.
     */
    @Changes
    void createTestPool(String name, String like);

    /** Its nodes are terminated too. */
    @Changes
    void deleteTestPool(String name);
}
