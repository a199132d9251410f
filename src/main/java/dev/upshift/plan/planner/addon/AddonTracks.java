package dev.upshift.plan.planner.addon;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.node.NodeTracks;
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
        tracks = draft.index().addons().stream()
                .map(addon -> new AddonTrack(addon, draft))
                .toList();
    }

    /** Runs before older nodes are updated. It includes kube-proxy only if that is too old for the new nodes. */
    public List<TaskChain> prepare(KubeVersion target) {
        return chains(
                track -> !track.isKubeProxy() || track.lagsTooFarBehind(target.previous()),
                track -> track.prepare(target));
    }

    public boolean mustMoveBefore(KubeVersion target) {
        return tracks.stream().anyMatch(track -> track.mustMoveBefore(target));
    }

    /** Runs before an offline upgrade removes the last node. */
    public List<TaskChain> prepareForLong(KubeVersion target) {
        return chains(track -> true, track -> track.prepareForLong(target));
    }

    /** Runs after older nodes have been updated. */
    public List<TaskChain> prepareKubeProxy(KubeVersion target) {
        return chains(AddonTrack::isKubeProxy, track -> track.prepare(target));
    }

    /** Runs before nodes are updated. It includes kube-proxy only if that is incompatible with the control plane. */
    public List<TaskChain> follow(KubeVersion cluster) {
        return chains(track -> !track.isKubeProxy() || !track.suits(cluster), track -> track.follow(cluster));
    }

    /** Runs after nodes are updated. While some are still older, kube-proxy waits, unless its pinned version is due. */
    public List<TaskChain> followNodes(KubeVersion cluster, NodeTracks nodes) {
        boolean upToDate = nodes.haveKubeProxyHostsReached(cluster);
        return chains(
                AddonTrack::isKubeProxy,
                track -> upToDate || track.isPinnedAt(cluster) ? track.follow(cluster) : track.stayBehind(cluster));
    }

    public void explainStaying(KubeVersion cluster) {
        tracks.forEach(track -> track.explainStaying(cluster));
    }

    public List<Goal> goals() {
        return tracks.stream().flatMap(track -> track.goal().stream()).toList();
    }

    private List<TaskChain> chains(Predicate<AddonTrack> which, Function<AddonTrack, List<Task>> advance) {
        return tracks.stream().filter(which).map(advance).map(TaskChain::of).toList();
    }
}
