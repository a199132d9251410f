package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a pod's or pod template's spec that Upshift uses. Equal specs can be shared between pods.
 *
 * @param images of the regular containers, in order
 * @param requests the effective requests, init containers and overhead included
 * @param nodeTerms the node selector and the required node affinity together: a node must match one of these, if there
 *     are any
 * @param antiAffinity the required terms only
 * @param claims names of PersistentVolumeClaims in the pod's namespace
 * @param emptyDirs names of the volumes whose data is deleted with the pod, except those in memory and those declared
 *     safe to lose
 * @param hostPorts such as {@code 443/TCP}
 * @param doNotDisruptUntil when {@code karpenter.sh/do-not-disrupt} runs out, if it is a duration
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
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Mark> marks,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Image> initImages,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> hostPorts,
        @Nullable Instant doNotDisruptUntil) {

    /** Facts from the pod's annotations, probes and volumes. */
    public enum Mark {
        DO_NOT_DISRUPT,
        NOT_SAFE_TO_EVICT,
        /** Its owner has said that its local data may be deleted. */
        SAFE_TO_EVICT,
        NO_READINESS_PROBE,
        WRITES_HOST_PATH,
        MOUNTS_RUNTIME_SOCKET,
        SELINUX_LABEL,
        GIT_REPO_VOLUME,
        /** It has the annotation that keeps it on EC2. */
        AVOIDS_FARGATE,
        /** It counts as Ready only once a load balancer has found it healthy. */
        TARGET_HEALTH_GATE,
        /** A container has a flag that turns leader election on. */
        ELECTS_LEADER,
        /** A container has {@code imagePullPolicy: Never}. */
        NEVER_PULLS,
        /** It has required pod affinity or a required topology spread constraint, which Upshift does not simulate. */
        UNMODELLED_PLACEMENT,
        /** Its containers have stopped, and only a finalizer keeps it from being deleted. */
        HELD_BY_FINALIZER,
        /** It uses its node's address. */
        HOST_NETWORK,
        /** It has security groups of its own, and so a network interface of its own. */
        BRANCH_INTERFACE
    }

    public boolean has(Mark mark) {
        return marks.contains(mark);
    }

    /** Whether the pod's annotation tells Karpenter to leave its node alone at that time. */
    public boolean isDoNotDisruptAt(Instant time) {
        return has(Mark.DO_NOT_DISRUPT) || (doNotDisruptUntil != null && time.isBefore(doNotDisruptUntil));
    }

    public PodSpec withImages(List<Image> others) {
        return with(others, nodeTerms, claims, marks);
    }

    public PodSpec withPlacement(List<LabelSelector> otherTerms, List<Mark> otherMarks) {
        return with(images, otherTerms, claims, otherMarks);
    }

    public PodSpec withClaims(List<String> others) {
        return with(images, nodeTerms, others, marks);
    }

    private PodSpec with(
            List<Image> otherImages, List<LabelSelector> otherTerms, List<String> otherClaims, List<Mark> otherMarks) {
        return new PodSpec(
                otherImages,
                requests,
                otherTerms,
                tolerations,
                antiAffinity,
                otherClaims,
                emptyDirs,
                gracePeriodSeconds,
                otherMarks,
                initImages,
                hostPorts,
                doNotDisruptUntil);
    }

    /**
     * @param namespaces those that the term lists; with none, it is about the pod's own
     * @param allNamespaces the term has an empty {@code namespaceSelector}
     */
    public record AntiAffinity(
            LabelSelector pods,
            String topologyKey,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> namespaces,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean allNamespaces) {

        public AntiAffinity(LabelSelector pods, String topologyKey) {
            this(pods, topologyKey, List.of(), false);
        }

        /** Whether the term of a pod in the first namespace looks at pods of the second. */
        public boolean reaches(String own, String other) {
            return allNamespaces || (namespaces.isEmpty() ? own.equals(other) : namespaces.contains(other));
        }
    }
}
