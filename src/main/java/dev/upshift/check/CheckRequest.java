package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * The options of one {@code check}.
 *
 * @param kubectl the version of the user's kubectl, if one is installed
 * @param settings the settings that a plan would be made with
 */
public record CheckRequest(KubeVersion to, @Nullable KubeVersion kubectl, Settings settings) {
    /** The size of the temporary node group that the settings ask for, or zero. */
    public int canaryNodesOf(NodeSet nodes, Evidence evidence) {
        return evidence.groupOf(nodes)
                .map(group -> settings.group(group.name()).canary())
                .map(size -> size.of(evidence.nodesOf(nodes).size()))
                .orElse(0);
    }
}
