package dev.upshift.port;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The cluster's own objects, through the preferred version of each API. Lists span all namespaces. */
public interface KubePort {
    KubeVersion serverVersion();

    List<Node> nodes();

    List<Pod> pods();

    List<Pod> podsIn(String namespace);

    List<Workload> workloads();

    Optional<Workload> workload(ObjectRef ref);

    List<DisruptionBudget> budgets();

    List<VolumeClaim> claims();

    List<LoadBalancer> loadBalancers();

    /** A kind for which access is denied is listed as unreadable, and the other kinds are still read. */
    Inventory inventory(Inventory.Part part);

    /** Empty when the cluster runs without this add-on. */
    Optional<AddonInstall> addonInstall(DefaultAddon addon);

    /** The add-on's workload, ConfigMaps and service account as a {@code List} that {@code kubectl apply} takes. */
    JsonNode exportAddon(DefaultAddon addon);

    /** Sets {@link Node#CORDON_MARK} in the same patch. A node that no longer exists is skipped. */
    @Changes
    void cordon(List<String> nodes, String mark);

    /** Also takes the mark off. */
    @Changes
    void uncordon(List<String> nodes);

    /** Deletes the pods with their own grace periods, ignoring PDBs. A pod that no longer exists is skipped. */
    @Changes
    void deletePods(List<ObjectRef> pods);

    @Changes
    void scale(ObjectRef workload, int replicas);

    /** Empty if the configuration, or its webhook of that name, is gone. */
    Optional<Boolean> failsClosed(ObjectRef configuration, String webhook);

    @Changes
    void setFailsClosed(ObjectRef configuration, String webhook, boolean closed);

    /** As {@code kubectl rollout restart}, with {@link Workload#RESTART_MARK} set in the same patch. */
    @Changes
    void restart(ObjectRef workload, String mark, Instant at);
}
