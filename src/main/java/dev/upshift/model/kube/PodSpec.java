package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * What a pod or a pod template asks for. Equal specs can be shared between pods.
 *
 * @param images of the regular containers, in order
 * @param requests the effective requests, init containers and overhead included
 * @param nodeTerms the node selector and the required node affinity together: a node must match one of these, if there
 *     are any
 * @param antiAffinity the required terms only
 * @param claims names of PersistentVolumeClaims in the pod's namespace
 * @param emptyDirs names of the volumes whose data goes with the pod
 */
public record PodSpec(
        List<Image> images,
        Resources requests,
        List<LabelSelector> nodeTerms,
        List<Toleration> tolerations,
        List<AntiAffinity> antiAffinity,
        List<String> claims,
        List<String> emptyDirs,
        long gracePeriodSeconds,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Mark> marks) {

    /** Facts from the pod's annotations, probes and volumes. */
    public enum Mark {
        DO_NOT_DISRUPT,
        NOT_SAFE_TO_EVICT,
        /** Its owner has said that its local data may go. */
        SAFE_TO_EVICT,
        NO_READINESS_PROBE,
        WRITES_HOST_PATH,
        MOUNTS_RUNTIME_SOCKET,
        SELINUX_LABEL,
        GIT_REPO_VOLUME,
        /** It has the annotation that keeps it on EC2. */
        AVOIDS_FARGATE,
        /** It counts as Ready only once a load balancer has found it healthy. */
        TARGET_HEALTH_GATE
    }

    public boolean has(Mark mark) {
        return marks.contains(mark);
    }

    public PodSpec withImages(List<Image> others) {
        return new PodSpec(
                others, requests, nodeTerms, tolerations, antiAffinity, claims, emptyDirs, gracePeriodSeconds, marks);
    }

    public PodSpec withSiting(List<LabelSelector> otherTerms, List<Mark> otherMarks) {
        return new PodSpec(
                images,
                requests,
                otherTerms,
                tolerations,
                antiAffinity,
                claims,
                emptyDirs,
                gracePeriodSeconds,
                otherMarks);
    }

    public PodSpec withClaims(List<String> others) {
        return new PodSpec(
                images, requests, nodeTerms, tolerations, antiAffinity, others, emptyDirs, gracePeriodSeconds, marks);
    }

    public record AntiAffinity(LabelSelector pods, String topologyKey) {}
}
