package dev.upshift.plan.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Over clusters with erratic add-on offerings, which no real account would show. */
@Tag("slow")
class PlannerPropertiesTest {
    private static final int CLUSTERS = 400;

    @Test
    void everyClusterIsRefusedWithBlockersOrGetsAValidStablePlanWithNoRedundantNeed() {
        int planned = 0;
        for (int seed = 0; seed < CLUSTERS; seed++) {
            Random random = new Random(seed);
            random.nextInt();
            int version = 30 + random.nextInt(4);
            int target = version + 1 + random.nextInt(4);
            PlanRequest request = request(random, version);
            try {
                Plan plan = request.to(target);
                assertThat(request.to(target)).isEqualTo(plan);
                assertNoRedundantNeed(plan);
                assertThat(plan.costs().get(1).nodeReplacements())
                        .isLessThanOrEqualTo(plan.costs().get(0).nodeReplacements());
                planned++;
                request.addons();
            } catch (UpshiftException refusal) {
                assertThat(refusal.problem().findings())
                        .as("seed %d", seed)
                        .isNotEmpty()
                        .allMatch(Finding::blocks);
            } catch (AssertionError failure) {
                throw new AssertionError("Seed " + seed, failure);
            }
        }
        assertThat(planned).isBetween(CLUSTERS / 4, CLUSTERS - 1);
    }

    private static PlanRequest request(Random random, int version) {
        Shop shop = Shop.at(version).group("general", random.nextInt(4), version - random.nextInt(4), Shop.AL2023);
        shop.onFargate(WorkloadShape.deployment("web", random.nextInt(3)), version - random.nextInt(4));
        for (String compute : List.of("auto", "hybrid", "")) {
            shop.nodes(random.nextInt(2), version - random.nextInt(5), compute);
        }
        install(shop, random, DefaultAddon.VPC_CNI, erratic(random, "vpc-cni"));
        install(shop, random, DefaultAddon.COREDNS, erratic(random, "coredns"));
        int reach = random.nextInt(5);
        install(
                shop,
                random,
                DefaultAddon.KUBE_PROXY,
                IntStream.rangeClosed(version - 3, Offers.NEWEST)
                        .mapToObj(minor ->
                                Offers.build("kube-proxy", Offers.kubeProxy(minor), minor, minor + reach, minor))
                        .toList());
        return PlanRequest.on(shop)
                .by(Strategy.values()[random.nextInt(2)])
                .builds(Settings.Builds.values()[random.nextInt(2)])
                .maxUnavailable("general", 1 + random.nextInt(2));
    }

    private static void install(Shop shop, Random random, DefaultAddon addon, List<AddonVersion> builds) {
        String installed = builds.get(random.nextInt(4)).version().toString();
        shop.offering(builds);
        switch (random.nextInt(8)) {
            case 0 -> shop.without(addon);
            case 1 -> shop.selfManaged(addon, installed, Owner.UPSHIFT);
            case 2 -> shop.selfManaged(addon, installed, Owner.ARGO_CD);
            case 3 -> shop.selfManaged(addon, "latest", random.nextBoolean() ? Owner.UPSHIFT : Owner.HELM);
            default -> shop.addon(addon.addonName(), installed);
        }
    }

    private static List<AddonVersion> erratic(Random random, String addon) {
        return IntStream.range(0, 12)
                .mapToObj(index -> {
                    int first = 26 + index - random.nextInt(3);
                    int last = first + 1 + random.nextInt(5);
                    return Offers.build(
                            addon,
                            "v1." + index / 2 + "." + index % 2 + "-eksbuild.1",
                            first,
                            last,
                            first + random.nextInt(2));
                })
                .toList();
    }

    private static void assertNoRedundantNeed(Plan plan) {
        Map<StepId, Set<StepId>> ancestors = new HashMap<>();
        for (Step step : plan.steps()) {
            Set<StepId> implied = new HashSet<>();
            step.needs().forEach(need -> implied.addAll(ancestors.get(need)));
            assertThat(step.needs()).as("needs of %s", step.id()).noneMatch(implied::contains);
            implied.addAll(step.needs());
            ancestors.put(step.id(), implied);
        }
    }
}
