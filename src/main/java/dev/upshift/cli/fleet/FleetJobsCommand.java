package dev.upshift.cli.fleet;

import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.app.fleet.Jobs;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.Json;
import dev.upshift.store.ToolVersion;
import dev.upshift.store.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "jobs",
        description = "Write Kubernetes Jobs that run a campaign from a management cluster.",
        footer = "  upshift fleet jobs campaign --image example.com/upshift:1")
final class FleetJobsCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The folder that 'fleet plan' saved.")
    private Path directory;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "The image that you built from the Dockerfile (default: upshift:VERSION).")
    private String image = "upshift:" + ToolVersion.get();

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "An existing namespace for the Jobs (default: upshift).")
    private String namespace = "upshift";

    @Option(
            names = "--role-arn",
            paramLabel = "ARN",
            description = "The IAM role for the Jobs' service account (IRSA). Not needed with EKS Pod Identity.")
    private @Nullable String roleArn;

    @Mixin
    private ParallelOption parallel;

    @Override
    public ExitCode run() {
        if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw UpshiftException.usage(
                    "'" + namespace + "' is not a valid namespace name.",
                    "Use lower-case letters, digits and hyphens.");
        }
        CampaignFolder folder = new CampaignFolder(directory);
        Jobs jobs = new Jobs(folder, folder.read(), namespace, image, roleArn);
        jobs.warnings().forEach(this::warn);
        List<ObjectNode> objects = jobs.objects(parallel.atOnce());

        print(style -> wantsJson()
                ? Json.PRETTY.writeValueAsString(Json.kubernetesList(objects)) + "\n"
                : objects.stream().map(Yaml::of).collect(Collectors.joining("---\n")));
        return ExitCode.OK;
    }
}
