package dev.upshift.sandbox.memory;

import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The saved state of a sandbox's controllers.
 *
 * @param images the images that each Helm revision ran, for rollbacks
 * @param makes for each NodePool and zone, a node like those that Karpenter launches there
 * @param allDriftedAt when a Karpenter release marked all earlier nodes as drifted
 */
record Installs(
        ControllerState objects,
        Map<String, List<Image>> images,
        List<Node> makes,
        @Nullable Instant allDriftedAt) {
    static Installs of(ControllerState objects) {
        return new Installs(objects, Map.of(), List.of(), null);
    }
}
