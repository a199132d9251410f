package dev.upshift.check;

import dev.upshift.model.ObjectRef;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.Map;

/** Databases as their operators lay them out. */
public final class Databases {
    private Databases() {}

    /** A CloudNativePG cluster in namespace {@code db}, whose instance of this number is the primary. */
    public static ClusterSpec withPostgres(ClusterSpec spec, String name, int instances, int primary) {
        for (int number = 1; number <= instances; number++) {
            spec.with(WorkloadSpec.podOf(ObjectRef.of("Cluster", "db", name), name + "-" + number)
                    .label("cnpg.io/cluster", name)
                    .label("cnpg.io/instanceRole", number == primary ? "primary" : "replica"));
        }
        spec.with(BudgetSpec.named("db", name + "-primary")
                .selecting(Map.of("cnpg.io/cluster", name, "cnpg.io/instanceRole", "primary"))
                .minAvailable("1"));
        return instances < 3
                ? spec
                : spec.with(BudgetSpec.named("db", name)
                        .selecting(Map.of("cnpg.io/cluster", name, "cnpg.io/instanceRole", "replica"))
                        .minAvailable(Integer.toString(instances - 2)));
    }

    /** Three Kafka brokers of Strimzi's, under a PDB that allows no eviction. */
    public static ClusterSpec withKafka(ClusterSpec spec, boolean drainCleaner) {
        for (int number = 0; number < 3; number++) {
            spec.with(WorkloadSpec.podOf(ObjectRef.of("StrimziPodSet", "db", "events"), "events-" + number)
                    .label("strimzi.io/kind", "Kafka")
                    .label("strimzi.io/cluster", "events"));
        }
        spec.with(BudgetSpec.named("db", "events")
                .selecting(Map.of("strimzi.io/cluster", "events"))
                .minAvailable("3"));
        return drainCleaner
                ? spec.with(
                        WorkloadSpec.deployment("db", "cleaner").image("mirror.example/strimzi/drain-cleaner:1.4.0"))
                : spec;
    }
}
