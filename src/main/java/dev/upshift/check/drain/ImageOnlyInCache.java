package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.catalog.WithdrawnImages;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds images that may exist only in a node's cache, which hides that they cannot be pulled until the node is
 * replaced.
 */
@AutoService(Explained.class)
public final class ImageOnlyInCache extends Rule {

    public ImageOnlyInCache() {
        super(Subject.DRAINING.rule(
                RuleId.IMAGE_NOT_PULLABLE,
                "The image was removed from its registry, or the pod never pulls it. The pod runs from the image cache of an old node, which a new node does not have. Upshift does not query the registry.",
                "Check that the image can be pulled, and switch to another image if it cannot."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Map<Image, Optional<WithdrawnImages.Withdrawal>> verdicts = new HashMap<>();
        Map<ObjectRef, Finding> found = new TreeMap<>();
        for (Node node : evidence.nodesOf(update.nodes())) {
            for (Pod pod : evidence.podsOn(node)) {
                Stream.concat(pod.spec().images().stream(), pod.spec().initImages().stream())
                        .forEach(image -> verdicts.computeIfAbsent(
                                        image, evidence.catalog().withdrawnImages()::of)
                                .ifPresent(withdrawal -> found.computeIfAbsent(
                                        pod.workload(), owner -> withdrawn(owner, image, withdrawal))));
                if (pod.spec().has(PodSpec.Mark.NEVER_PULLS)) {
                    found.computeIfAbsent(pod.workload(), ImageOnlyInCache::neverPulled);
                }
            }
        }
        return found.values().stream();
    }

    private static Finding withdrawn(ObjectRef owner, Image image, WithdrawnImages.Withdrawal withdrawal) {
        return Finding.warning(RuleId.IMAGE_NOT_PULLABLE)
                .about(owner)
                .saying(
                        "New nodes may be unable to pull %s for %s: %s.".formatted(image, owner, withdrawal.why()),
                        withdrawal.fix());
    }

    private static Finding neverPulled(ObjectRef owner) {
        return Finding.warning(RuleId.IMAGE_NOT_PULLABLE)
                .about(owner)
                .saying(
                        owner + " has imagePullPolicy: Never, so it starts only on a node that already has its image.",
                        "Push the image to a registry and let the pod pull it, or check that the new AMI has it.");
    }
}
