package dev.upshift.cli;

import java.util.ArrayList;
import dev.upshift.plan.Consent;
import java.util.List;
import picocli.CommandLine.Option;
import java.util.stream.Stream;

/** The flag that lets an upgrade leave out the image that a release's values pin. */
final class UnpinOption {
    @Option(names = "--unpin-image", paramLabel = "COMPONENT", description = "Leave the image's tag and digest out of this component's Helm values.")
    private List<String> components = new ArrayList<>();

    Stream<Consent> given() {
        return PlanSubcommand.named(Consent.Kind.UNPIN_IMAGE, components);
    }
}
