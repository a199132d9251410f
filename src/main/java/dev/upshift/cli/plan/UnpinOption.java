package dev.upshift.cli.plan;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that lets an upgrade leave out the image that a release's values pin. */
final class UnpinOption {
    @Option(
            names = "--unpin-image",
            paramLabel = "COMPONENT",
            description = "Remove the pinned image tag and digest from this component's Helm values.")
    List<String> components = new ArrayList<>();
}
