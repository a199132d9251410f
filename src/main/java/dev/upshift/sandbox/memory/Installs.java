package dev.upshift.sandbox.memory;

import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox's controllers at rest.
 *
 * @param images what each Helm revision ran, for rolling back
 * @param makes for each NodePool and zone, a node like those that Karpenter launches there
 * @param allDriftedAt when a release of Karpenter found all earlier nodes drifted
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
