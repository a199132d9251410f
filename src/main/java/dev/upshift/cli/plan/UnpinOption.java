package dev.upshift.cli.plan;

import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flag that lets an upgrade leave out the image that a release's values pin. */
final class UnpinOption {
    @Option(
            names = "--unpin-image",
            paramLabel = "COMPONENT",
            description = "Remove the pinned image tag and digest from this component's Helm values.")
    private List<String> components = new ArrayList<>();

    Stream<Consent> given() {
        return PlanSubcommand.named(Consent.Kind.UNPIN_IMAGE, components);
    }
}
