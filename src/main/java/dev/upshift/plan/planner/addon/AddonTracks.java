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

/** All add-ons as the draft goes on. They move together, but for kube-proxy, which follows the nodes where it can. */
public final class AddonTracks {
    private final List<AddonTrack> tracks;

    public AddonTracks(Draft draft) {
        tracks = draft.survey().addons().stream()
                .map(addon -> new AddonTrack(addon, draft))
                .toList();
    }

    /** Before nodes catch up. A kube-proxy that is too old for them cannot wait. */
    public List<TaskChain> prepare(KubeVersion hop) {
        return chains(
                track -> !track.isKubeProxy() || track.lagsTooFarBehind(hop.previous()), track -> track.prepare(hop));
    }

    public boolean mustMoveBefore(KubeVersion hop) {
        return tracks.stream().anyMatch(track -> track.mustMoveBefore(hop));
    }

    /** Before the last node goes. */
    public List<TaskChain> prepareForLong(KubeVersion hop) {
        return chains(track -> true, track -> track.prepareForLong(hop));
    }

    /** After nodes have caught up. */
    public List<TaskChain> prepareKubeProxy(KubeVersion hop) {
        return chains(AddonTrack::isKubeProxy, track -> track.prepare(hop));
    }

    /** Before nodes move. A kube-proxy whose build does not fit the control plane cannot wait. */
    public List<TaskChain> follow(KubeVersion cluster) {
        return chains(track -> !track.isKubeProxy() || !track.suits(cluster), track -> track.follow(cluster));
    }

    /** After nodes have moved. While some still lag, so does kube-proxy, unless it is due at its pin. */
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
