package dev.upshift.port;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.LogLine;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The Kubernetes calls for moving pods between node groups and Fargate. */
public interface WorkloadPort {
    List<CronJob> cronJobs();

    List<Service> services();

    /** By pod, the address with which it is listed as ready in the Service's EndpointSlices. */
    Map<String, String> readyEndpoints(ObjectRef service);

    boolean hasFargateLogging();

    /** The ARNs of the roles in the {@code aws-auth} ConfigMap. */
    List<String> mappedRoles();

    /** The errors that the pod's first container has logged since then. */
    List<LogLine> errorsOf(ObjectRef pod, Instant since);

    /**
     * Edits the pod template of a workload or a CronJob, with {@link PlacementPatch#RECORD} updated in the same patch.
     */
    @Changes
    void site(ObjectRef workload, PlacementPatch siting);

    @Changes
    void setPace(ObjectRef deployment, Workload.Pace pace);

    @Changes
    void createCanary(Canary canary);

    /** With its pods. Anything that lacks {@link Canary#LABEL} is left alone. */
    @Changes
    void deleteCanary(ObjectRef canary);

    /** Asks the Eviction API for each, with its own grace period. Gives those that were refused, and why. */
    @Changes
    Map<ObjectRef, String> evict(List<ObjectRef> pods);

    /** A node that no longer exists is skipped. */
    @Changes
    void relabel(String node, Map<String, String> set, List<String> remove);

    /** Empty where the cluster does not have the kind. */
    List<EniConfig> eniConfigs();
}
