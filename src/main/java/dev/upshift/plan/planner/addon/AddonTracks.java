package dev.upshift.plan.planner.addon;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.node.NodeTracks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Tracks all add-ons during planning. They are updated together, except kube-proxy, which is updated after the nodes
 * where possible.
 */
public final class AddonTracks {
    private final List<AddonTrack> tracks;

    public AddonTracks(Draft draft) {
        tracks = draft.survey().addons().stream()
                .map(addon -> new AddonTrack(addon, draft))
                .toList();
    }

    /** Runs before older nodes are updated. It includes kube-proxy only if that is too old for the new nodes. */
    public List<TaskChain> prepare(KubeVersion hop) {
        return chains(
                track -> !track.isKubeProxy() || track.lagsTooFarBehind(hop.previous()), track -> track.prepare(hop));
    }

    public boolean mustMoveBefore(KubeVersion hop) {
        return tracks.stream().anyMatch(track -> track.mustMoveBefore(hop));
    }

    /** Runs before an offline upgrade removes the last node. */
    public List<TaskChain> prepareForLong(KubeVersion hop) {
        return chains(track -> true, track -> track.prepareForLong(hop));
    }

    /** Runs after older nodes have been updated. */
    public List<TaskChain> prepareKubeProxy(KubeVersion hop) {
        return chains(AddonTrack::isKubeProxy, track -> track.prepare(hop));
    }

    /** Runs before nodes are updated. It includes kube-proxy only if that is incompatible with the control plane. */
    public List<TaskChain> follow(KubeVersion cluster) {
        return chains(track -> !track.isKubeProxy() || !track.suits(cluster), track -> track.follow(cluster));
    }

    /** Runs after nodes are updated. While some are still older, kube-proxy waits, unless its pinned version is due. */
    public List<TaskChain> followNodes(KubeVersion cluster, NodeTracks nodes) {
        boolean level = nodes.haveKubeProxyHostsReached(cluster);
        return chains(
                AddonTrack::isKubeProxy,
                track -> level || track.isPinnedAt(cluster) ? track.follow(cluster) : track.stayBehind(cluster));
    }

    public void explainStaying(KubeVersion cluster) {
        tracks.forEach(track -> track.explainStaying(cluster));
    }

    public List<Goal> goals() {
        return tracks.stream().flatMap(track -> track.goal().stream()).toList();
    }

    private List<TaskChain> chains(Predicate<AddonTrack> which, Function<AddonTrack, List<Task>> advance) {
        List<TaskChain> chains = new ArrayList<>();
        for (AddonTrack track : tracks) {
            if (which.test(track)) {
                chains.add(TaskChain.of(advance.apply(track)));
            }
        }
        return chains;
    }
}
