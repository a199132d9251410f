package dev.upshift.proof;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonBuild;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The oracle for the validator: plays a plan in every order that its needs allow, and looks for one that does harm.
 * That takes exponential time, which is why the validator works another way.
 */
final class EveryOrder {
    private final Plan plan;
    private final Versions start;
    private final Map<String, List<AddonBuild>> builds;
    private final List<BitSet> needs = new ArrayList<>();
    private final Set<State> seen = new HashSet<>();

    private record State(BitSet done, Versions versions) {}

    private EveryOrder(Plan plan) {
        this.plan = plan;
        this.start = Versions.of(plan.origin());
        this.builds = plan.origin().builds().stream().collect(groupingBy(AddonBuild::addon));
        List<StepId> ids = plan.steps().stream().map(Step::id).toList();
        for (Step step : plan.steps()) {
            BitSet positions = new BitSet();
            step.needs().forEach(need -> positions.set(ids.indexOf(need)));
            needs.add(positions);
        }
    }

    static Optional<String> harmIn(Plan plan) {
        EveryOrder search = new EveryOrder(plan);
        return search.from(new State(new BitSet(), search.start));
    }

    private Optional<String> from(State state) {
        if (state.done().cardinality() == needs.size()) {
            return harmAtEnd(state.versions());
        }
        for (int next = 0; next < needs.size(); next++) {
            if (state.done().get(next) || !needs.get(next).stream().allMatch(state.done()::get)) {
                continue;
            }
            Step step = plan.steps().get(next);
            BitSet done = (BitSet) state.done().clone();
            done.set(next);
            State after = new State(done, state.versions().after(step.action()));
            Optional<String> harm = harmOf(step.action(), state.versions())
                    .map(what -> step.id() + " " + what)
                    .or(() -> seen.add(after) ? from(after) : Optional.empty());
            if (harm.isPresent()) {
                return harm;
            }
        }
        return Optional.empty();
    }

    private Optional<String> harmOf(Action action, Versions now) {
        if (action instanceof Action.Verify verify) {
            boolean early =
                    verify.goals().stream().anyMatch(goal -> !now.actual(goal).equals(goal));
            return when(early, "looks at another state than it expects").or(() -> unmended(now));
        }
        Goal aim = Versions.aimOf(action).orElse(null);
        if (aim instanceof Goal.ControlPlaneAt hop) {
            return harmOfHop(hop.version(), now).or(() -> unmended(now));
        }
        if (aim instanceof Goal.KubeletsAt move) {
            return when(!move.version().equals(now.controlPlane()), "wants nodes of another version than the cluster's")
                    .or(() -> action instanceof Action.AwaitNodes ? Optional.empty() : unmended(now));
        }
        if (aim instanceof Goal.AddonAt addon) {
            return when(
                            action instanceof Action.UpdateAddon
                                    && !now.managed().get(addon.name()),
                            "updates what EKS does not manage")
                    .or(() -> harmOfBuild(addon.name(), addon.version(), now));
        }
        return Optional.empty();
    }

    private Optional<String> harmOfHop(KubeVersion to, Versions now) {
        KubeVersion from = now.controlPlane();
        Stream<KubeVersion> followers = Stream.concat(
                now.kubelets().values().stream(),
                Stream.ofNullable(now.addons().get("kube-proxy")).map(Version::asKubeVersion));
        return when(to.minor() - from.minor() != 1, "is not one minor")
                .or(() -> when(followers.anyMatch(version -> to.minor() - version.minor() > 3), "breaks the skew"))
                .or(() -> when(
                        now.addons().keySet().stream().anyMatch(addon -> missesBridge(addon, now, to)),
                        "strands an add-on"));
    }

    private boolean missesBridge(String addon, Versions now, KubeVersion to) {
        Version installed = now.addons().get(addon);
        List<Version> bridges = buildsFor(addon, now.controlPlane(), to).stream()
                .filter(build -> build.isAtLeast(installed))
                .filter(build -> !addon.equals("kube-proxy") || build.minor() < to.minor())
                .toList();
        return !bridges.isEmpty() && !bridges.contains(installed);
    }

    private Optional<String> harmOfBuild(String addon, Version to, Versions now) {
        Version installed = now.addons().get(addon);
        List<Version> offered = buildsFor(addon, now.controlPlane());
        boolean skips =
                offered.stream().anyMatch(build -> installed.minor() < build.minor() && build.minor() < to.minor());
        return when(to.isBefore(installed), "moves down")
                .or(() -> when(!offered.contains(to), "installs a build for another version"))
                .or(() -> when(addon.equals("vpc-cni") && skips, "skips a minor"))
                .or(() -> when(
                        addon.equals("kube-proxy")
                                && to.minor() > now.controlPlane().minor(),
                        "leads the control plane"));
    }

    private Optional<String> unmended(Versions now) {
        boolean hopped = !now.controlPlane().equals(start.controlPlane());
        return when(
                hopped
                        && now.addons().entrySet().stream()
                                .anyMatch(addon -> !buildsFor(addon.getKey(), now.controlPlane())
                                        .contains(addon.getValue())),
                "runs while an add-on does not fit");
    }

    private Optional<String> harmAtEnd(Versions end) {
        return when(!end.controlPlane().equals(plan.to()), "the control plane ends elsewhere")
                .or(() -> when(end.kubelets().values().stream().anyMatch(plan.to()::isAfter), "nodes end behind"))
                .or(() -> when(!end.configs().equals(start.configs()), "a bracket stays open"))
                .or(() -> unmended(end));
    }

    private List<Version> buildsFor(String addon, KubeVersion... clusters) {
        List<KubeVersion> wanted = List.of(clusters);
        return builds.getOrDefault(addon, List.of()).stream()
                .filter(build -> build.clusterVersions().containsAll(wanted))
                .map(AddonBuild::version)
                .toList();
    }

    private static Optional<String> when(boolean harmful, String harm) {
        return harmful ? Optional.of(harm) : Optional.empty();
    }
}
