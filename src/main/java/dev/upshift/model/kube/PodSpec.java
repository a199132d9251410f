package dev.upshift.model.kube;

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
        long gracePeriodSeconds) {

    public record AntiAffinity(LabelSelector pods, String topologyKey) {}
}
