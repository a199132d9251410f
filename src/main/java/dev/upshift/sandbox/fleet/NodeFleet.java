package dev.upshift.sandbox.fleet;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The operations that EKS performs on the Kubernetes side of a cluster. One backend is in memory; another can be a real
 * control plane.
 *
 * <p>Calls come from one thread at a time. None waits for its effect: the model asks again later. None throws because
 * the API server is away; a change is then made once it is back, and a question is answered with what was last known.
 *
 * <p>A new cluster is set up in this order: {@link #runControlPlane}, {@link #runFargate}, {@link #join} for each node,
 * {@link #installAddon} for each add-on, {@link #deploy}.
 */
public interface NodeFleet {
    /** Starts the control plane at this version, or begins to replace it. Stored objects stay. Asking again does nothing. */
    void runControlPlane(KubeVersion version);

    /** Whether the API server answers, and at this version. */
    boolean serves(KubeVersion version);

    /**
     * From now on, each new pod that a profile selects gets a node of its own with this kubelet, labelled and tainted
     * {@code eks.amazonaws.com/compute-type=fargate}, which goes when the pod goes. Running pods keep their nodes.
     */
    void runFargate(List<FargateProfile> profiles, KubeVersion kubelet);

    /** Deletes the pods that run on this Fargate profile, ignoring their PDBs. */
    void deletePodsOf(String profile);

    /** Returns the IP address of every Ready pod, as a load balancer's health checks would find them. */
    Set<String> readyAddresses();

    /** Creates the user's own objects. Their status fields are to be ignored. */
    void deploy(Contents contents);

    /** Registers the node and makes it Ready, at once or soon. */
    void join(Node node);

    /** Says which AMI release a node is about to join with. A Node object does not show that. */
    default void noteAmiRelease(String node, String release) {}

    /** Every node, Fargate's included. */
    List<Node> nodes();

    /** Empty until the node has registered, and after it was removed. */
    Optional<Node> node(String name);

    /** Marks the node unschedulable. Does nothing if it is gone. */
    void cordon(String node);

    /**
     * Asks once for the eviction of each pod on the node, apart from DaemonSet pods and mirror pods.
     *
     * @param force delete the pods whose eviction is refused
     * @return those of these pods that are still there, terminating ones included; empty once the node is drained
     */
    List<Holdout> evictPods(String node, boolean force);

    /** Deletes the node of a terminated instance, and any pods left on it, ignoring their PDBs. */
    void remove(String node);

    /**
     * Creates the add-on's workload, or updates it to exactly this image, role and settings. A setting that is not
     * listed is removed.
     */
    void installAddon(AddonWorkload addon);

    /** The add-on as it stands now, with any edits that others have made. The name is the EKS API's. */
    Optional<AddonWorkload> addon(String name);

    /** Whether the add-on's workload has finished rolling out what was last installed. */
    boolean hasRolledOut(String addon);

    /** Whether the fleet runs a Karpenter of its own for these nodes. */
    default boolean steers(NodeSet nodes) {
        return false;
    }

    /** The role of the service account's EKS Pod Identity association, if the fleet runs a controller that has one. */
    default Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return Optional.empty();
    }

    /** The open Capacity Reservations that the fleet's own Karpenter could use. */
    default List<String> openReservations() {
        return List.of();
    }

    /** Does whatever is due by this time, such as starting pods. Time never goes back. */
    void advance(Instant now);

    /** The pods on the node. A fleet that cannot tell cheaply gives none. */
    default List<Pod> podsOn(String node) {
        return List.of();
    }
}
