package dev.upshift.port;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.LogLine;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The cluster's own objects, through the preferred version of each API. Lists span all namespaces. */
public interface KubePort {
    KubeVersion serverVersion();

    List<Node> nodes();

    List<Pod> pods();

    List<Pod> podsIn(String namespace);

    List<Workload> workloads();

    Optional<Workload> workload(ObjectRef ref);

    List<DisruptionBudget> pdbs();

    List<VolumeClaim> claims();

    List<LoadBalancer> loadBalancers();

    /** A kind for which access is denied is listed as unreadable, and the other kinds are still read. */
    Inventory inventory(Inventory.Part part);

    /** Empty when the cluster runs without this add-on. */
    Optional<AddonInstall> addonInstall(DefaultAddon addon);

    /** The add-on's workload, ConfigMaps and service account as a {@code List} that {@code kubectl apply} takes. */
    JsonNode exportAddon(DefaultAddon addon);

    /** Empty if the configuration, or its webhook of that name, is gone. */
    Optional<Boolean> failsClosed(ObjectRef configuration, String webhook);

    List<CronJob> cronJobs();

    List<Service> services();

    /** By pod, the address with which it is listed as ready in the Service's EndpointSlices. */
    Map<String, String> readyEndpoints(ObjectRef service);

    /** Empty where the cluster does not have the kind. */
    List<EniConfig> eniConfigs();

    boolean hasFargateLogging();

    /** The ARNs of the roles in the {@code aws-auth} ConfigMap. */
    List<String> mappedRoles();

    /** The errors that the pod's first container has logged since then. */
    List<LogLine> errorsOf(ObjectRef pod, Instant since);

    Optional<Installation> installation(ObjectRef workload);

    /** Of those that Argo CD or Flux delivers, without their roles. The number of calls does not grow with the workloads. */
    List<Installation> gitOpsInstallations(Set<ObjectRef> workloads);

    List<Crd> crds();

    List<MetricUse> metricUses();

    /** The CRDs of these groups, and Karpenter's NodePools and classes if theirs are among them, for {@code kubectl apply}. */
    List<JsonNode> export(List<String> crdGroups);

    interface Writer extends KubePort {
        /** Sets {@link Node#CORDON_MARK} in the same patch. A node that no longer exists is skipped. */
        void cordon(List<String> nodes, String mark);

        /** Also takes the mark off. */
        void uncordon(List<String> nodes);

        /** A node that no longer exists is skipped. */
        void relabel(String node, Map<String, String> set, List<String> remove);

        /**
         * Sets or removes {@link Node#CANARY_MARK}, and {@link Node#NO_SCALE_DOWN} in the same patch. An annotation that someone
         * else has set stays. A node that no longer exists is skipped.
         */
        void setCanaryMark(String node, boolean marked);

        /** Adds or removes the taint, and keeps the nodes' other taints. A node that no longer exists is skipped. */
        void setTaint(List<String> nodes, Taint taint, boolean present);

        /** Karpenter then terminates their instances. */
        void deleteNodes(List<String> names);

        /** Asks the Eviction API for each, with its own grace period. Gives those that were refused, and why. */
        Map<ObjectRef, String> evict(List<ObjectRef> pods);

        /** Deletes the pods with their own grace periods, ignoring PDBs. A pod that no longer exists is skipped. */
        void deletePods(List<ObjectRef> pods);

        void scale(ObjectRef workload, int replicas);

        /** As {@code kubectl rollout restart}, with {@link Workload#RESTART_MARK} set in the same patch. */
        void restart(ObjectRef workload, String mark, Instant at);

        /**
         * Edits the pod template of a workload or a CronJob, with {@link PlacementPatch#RECORD} updated in the same patch.
         */
        void setPlacement(ObjectRef workload, PlacementPatch placement);

        void setRolloutStrategy(ObjectRef deployment, Workload.Pace pace);

        void createCanary(Canary canary);

        /** With its pods. Anything that lacks {@link Canary#LABEL} is left alone. */
        void deleteCanary(ObjectRef canary);

        void setFailsClosed(ObjectRef configuration, String webhook, boolean closed);

        /** Assigns the CRD to the release, and tells Helm to keep it even if the release is uninstalled. */
        void adoptCrd(String name, ObjectRef release);

        /** Creates or updates it, with {@link Crd#CHART_MARK} in the same write. */
        void applyCrd(JsonNode crd, Version release);
    }
}
