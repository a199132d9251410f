package dev.upshift.proof;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.proof.Scenario.AddonState;
import dev.upshift.proof.Scenario.Age;
import dev.upshift.proof.Scenario.Management;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Quirks;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Generates {@link Scenario}s. Each choice shrinks towards the plainest cluster. */
final class Scenarios {
    private static final int OLDEST_MINOR = 31;
    private static final int NEWEST_MINOR = 36;

    private Scenarios() {}

    static Arbitrary<Scenario> all() {
        return Combinators.combine(
                        journeys(),
                        groups().list().ofMaxSize(3),
                        addons(),
                        otherNodes(),
                        apps(),
                        quirks(),
                        between(1, 3))
                .as(Scenario::new);
    }

    private static Arbitrary<Scenario.Journey> journeys() {
        return Combinators.combine(
                        between(OLDEST_MINOR, NEWEST_MINOR - 1),
                        between(1, NEWEST_MINOR - OLDEST_MINOR),
                        Arbitraries.of(Strategy.LOCKSTEP, Strategy.SKEW),
                        Arbitraries.of(Settings.Builds.class))
                .as((from, hops, strategy, builds) -> new Scenario.Journey(
                        new KubeVersion(1, from),
                        new KubeVersion(1, Math.min(from + hops, NEWEST_MINOR)),
                        strategy,
                        builds));
    }

    private static Arbitrary<Scenario.Group> groups() {
        return Combinators.combine(
                        Arbitraries.of(Scenario.GroupKind.class), between(0, 3), lags(), Arbitraries.of(false, true))
                .as(Scenario.Group::new);
    }

    private static Arbitrary<Map<String, AddonState>> addons() {
        Arbitrary<AddonState> anyway = addonStates(Management.values());
        return Combinators.combine(anyway, anyway, anyway, addonStates(Management.ABSENT, Management.MANAGED))
                .as((cni, dns, proxy, csi) -> new TreeMap<>(
                        Map.of("vpc-cni", cni, "coredns", dns, "kube-proxy", proxy, "aws-ebs-csi-driver", csi)));
    }

    private static Arbitrary<AddonState> addonStates(Management... managements) {
        return Combinators.combine(Arbitraries.of(managements), Arbitraries.of(Age.class))
                .as(AddonState::new);
    }

    private static Arbitrary<Map<Compute, Integer>> otherNodes() {
        Arbitrary<Compute> kinds =
                Arbitraries.of(Compute.SELF_MANAGED, Compute.HYBRID, Compute.KARPENTER, Compute.AUTO_MODE);
        return Arbitraries.maps(kinds, lags()).ofMaxSize(2).map(TreeMap::new);
    }

    private static Arbitrary<Scenario.Apps> apps() {
        return Combinators.combine(
                        between(2, 5), Arbitraries.of(Scenario.Budget.class), Arbitraries.of(Scenario.Fargate.class))
                .as(Scenario.Apps::new);
    }

    private static Arbitrary<Quirks> quirks() {
        return Combinators.combine(Arbitraries.of(Quirk.class).set(), Arbitraries.of(0, 0, 0, 151))
                .as(Quirks::new);
    }

    private static Arbitrary<Integer> lags() {
        return Arbitraries.of(0, 0, 1, 2, 3);
    }

    private static Arbitrary<Integer> between(int least, int most) {
        return Arbitraries.of(IntStream.rangeClosed(least, most).boxed().toList());
    }
}
