package dev.upshift.plan.planner;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Goal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** All add-ons as the draft goes on. They move together, but for kube-proxy, which follows the nodes where it can. */
final class AddonTracks {
    private final List<AddonTrack> tracks;

    AddonTracks(Draft draft) {
        tracks = draft.survey().addons().stream()
                .map(addon -> new AddonTrack(addon, draft))
                .toList();
    }

    /** Before nodes catch up. A kube-proxy that is too old for them cannot wait. */
    List<Chain> prepare(KubeVersion hop) {
        return chains(
                track -> !track.isKubeProxy() || track.lagsTooFarBehind(hop.previous()), track -> track.prepare(hop));
    }

    boolean mustMoveBefore(KubeVersion hop) {
        return tracks.stream().anyMatch(track -> track.mustMoveBefore(hop));
    }

    /** Before the last node goes. */
    List<Chain> prepareForLong(KubeVersion hop) {
        return chains(track -> true, track -> track.prepareForLong(hop));
    }

    /** After nodes have caught up. */
    List<Chain> prepareKubeProxy(KubeVersion hop) {
        return chains(AddonTrack::isKubeProxy, track -> track.prepare(hop));
    }

    /** Before nodes move. A kube-proxy whose build does not fit the control plane cannot wait. */
    List<Chain> follow(KubeVersion cluster) {
        return chains(track -> !track.isKubeProxy() || !track.suits(cluster), track -> track.follow(cluster));
    }

    /** After nodes have moved. While some still lag, so does kube-proxy, unless it is due at its pin. */
    List<Chain> followNodes(KubeVersion cluster, NodeTracks nodes) {
        boolean level = nodes.haveKubeProxyHostsReached(cluster);
        return chains(
                AddonTrack::isKubeProxy,
                track -> level || track.isPinnedAt(cluster) ? track.follow(cluster) : track.stayBehind(cluster));
    }

    void explainStaying(KubeVersion cluster) {
        tracks.forEach(track -> track.explainStaying(cluster));
    }

    List<Goal> goals() {
        return tracks.stream().flatMap(track -> track.goal().stream()).toList();
    }

    private List<Chain> chains(Predicate<AddonTrack> which, Function<AddonTrack, List<Task>> advance) {
        List<Chain> chains = new ArrayList<>();
        for (AddonTrack track : tracks) {
            if (which.test(track)) {
                chains.add(Chain.of(advance.apply(track)));
            }
        }
        return chains;
    }
}
