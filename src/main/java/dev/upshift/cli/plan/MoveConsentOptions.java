package dev.upshift.cli.plan;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flags that accept the risks of moving pods, by name. */
final class MoveConsentOptions {
    @Option(
            names = "--allow-restart",
            paramLabel = "NAMESPACE/NAME",
            description = "Roll this workload out although that loses emptyDir data or exceeds a budget.")
    private List<String> restarts = new ArrayList<>();

    @Option(
            names = "--allow-eviction",
            paramLabel = "NAMESPACE/NAME",
            description =
                    "In Upshift's own drain, evict this bare pod, or this workload's pods with their emptyDir data.")
    private List<String> evictions = new ArrayList<>();

    Stream<Consent> given() {
        return Stream.concat(
                PlanSubcommand.named(Consent.Kind.ALLOW_RESTART, restarts),
                PlanSubcommand.named(Consent.Kind.ALLOW_EVICTION, evictions));
    }
}
