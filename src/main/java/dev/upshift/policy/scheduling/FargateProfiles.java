package dev.upshift.policy.scheduling;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Determines which Fargate profile runs a pod, or would run it. */
public final class FargateProfiles {
    private final List<FargateProfile> profiles;
    private final Set<String> fargateNodes;

    public FargateProfiles(List<FargateProfile> profiles, List<Node> nodes) {
        this.profiles = profiles.stream()
                .sorted(Comparator.comparing(FargateProfile::name))
                .toList();
        fargateNodes = nodes.stream()
                .filter(node -> node.compute() == Compute.FARGATE)
                .map(Node::name)
                .collect(Collectors.toSet());
    }

    public boolean isOnFargate(Pod pod) {
        return fargateNodes.contains(pod.node());
    }

    /** Whether deleting the profile would delete the pod. One that has no node yet counts where it is heading. */
    public boolean has(String profile, Pod pod) {
        if (!pod.isPresent() || (pod.node() != null && !isOnFargate(pod))) {
            return false;
        }
        String labelled = pod.labels().get(FargateProfile.POD_LABEL);
        if (labelled != null) {
            return labelled.equals(profile)
                    && (pod.node() != null || !pod.spec().has(PodSpec.Mark.AVOIDS_FARGATE));
        }
        return pod.node() == null ? wouldTake(profile, pod) : isChosen(profile, pod);
    }

    /** Whether a new pod like this one would go to the profile. */
    public boolean wouldTake(String profile, Pod pod) {
        return !pod.staysWithNode() && !pod.spec().has(PodSpec.Mark.AVOIDS_FARGATE) && isChosen(profile, pod);
    }

    /** Of the profiles that select it, the one that its label names, or else the first by name. */
    public boolean isChosen(String profile, Pod pod) {
        return profiles.stream()
                .filter(candidate -> selectorFor(candidate, pod).isPresent())
                .map(FargateProfile::name)
                .filter(name -> name.equals(pod.labels().getOrDefault(FargateProfile.POD_LABEL, name)))
                .findFirst()
                .equals(Optional.of(profile));
    }

    public static Optional<FargateProfile.Selector> selectorFor(FargateProfile profile, Pod pod) {
        return profile.selectors().stream()
                .filter(selector -> matches(selector.namespace(), pod.namespace())
                        && selector.labels().entrySet().stream()
                                .allMatch(wanted -> labelFor(wanted, pod).isPresent()))
                .findFirst();
    }

    /** The pod's label that satisfies one of a selector's. */
    public static Optional<Map.Entry<String, String>> labelFor(Map.Entry<String, String> wanted, Pod pod) {
        return pod.labels().entrySet().stream()
                .filter(label ->
                        matches(wanted.getKey(), label.getKey()) && matches(wanted.getValue(), label.getValue()))
                .min(Map.Entry.comparingByKey());
    }

    private static boolean matches(String wildcards, String text) {
        if (wildcards.indexOf('*') < 0 && wildcards.indexOf('?') < 0) {
            return wildcards.equals(text);
        }
        return text.matches(Pattern.quote(wildcards).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }
}
