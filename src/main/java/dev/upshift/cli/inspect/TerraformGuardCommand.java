package dev.upshift.cli.inspect;

import dev.upshift.app.CommandContext;
import dev.upshift.app.TerraformGuardService;
import dev.upshift.check.terraform.Allowances;
import dev.upshift.cli.support.FindingsSubcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.Findings;
import dev.upshift.model.Reason;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.observe.Observer;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "guard",
        description = "Find what a Terraform plan would break. If you name a cluster, also compare the plan with it.",
        footer = "  upshift terraform guard plan.json --expect-cluster shop")
final class TerraformGuardCommand extends FindingsSubcommand {
    private static final String STANDARD_INPUT = "-";

    @Parameters(
            paramLabel = "TFPLAN",
            description = "The output of 'terraform show -json', a saved plan, or - for standard input.")
    private String file;

    @Option(
            names = "--expect-cluster",
            paramLabel = "NAME",
            description = "Block the plan if it is for a different cluster.")
    private @Nullable String expectedCluster;

    @Option(names = "--allow-rollback", description = "Allow version downgrades.")
    private boolean allowsRollback;

    @Option(names = "--allow-replace", paramLabel = "ADDRESS", description = "Allow this resource to be replaced.")
    private List<String> replaceable = new ArrayList<>();

    @Option(names = "--allow-destroy", paramLabel = "ADDRESS", description = "Allow this resource to be destroyed.")
    private List<String> destroyable = new ArrayList<>();

    @Option(
            names = "--allow-update",
            paramLabel = "ADDRESS",
            description = "Allow an update of this resource to take access or data away.")
    private List<String> updatable = new ArrayList<>();

    @Option(names = "--chdir", paramLabel = "DIR", description = "For a saved plan: the folder that it was made in.")
    private @Nullable Path folder;

    @Option(
            names = "--program",
            paramLabel = "NAME",
            description = "For a saved plan: terraform, tofu, or the path of one.")
    private @Nullable String program;

    @Mixin
    private TargetOptions target;

    @Override
    public Report find() {
        CommandContext context = root().context();
        TerraformGuardService guarding = new TerraformGuardService(
                context, new Allowances(expectedCluster, allowsRollback, replaceable, destroyable, updatable));
        boolean piped = file.equals(STANDARD_INPUT);
        Path path = terminal().workingDirectory().resolve(file);
        try (InputStream input = piped ? terminal().in() : Files.newInputStream(path)) {
            Findings findings = guarding.guard(
                    input,
                    piped ? "The standard input" : file,
                    () -> rootModule(context, path),
                    () -> target.isGiven() ? Optional.of(target.snapshot(Observer::eksOnly)) : Optional.empty());
            return new Report("Check of a Terraform plan", piped ? findings : findings.inFile(file));
        } catch (IOException e) {
            throw IoFailures.unreadable(path, Reason.BAD_FILE, e);
        }
    }

    private TerraformSettings rootModule(CommandContext context, Path plan) {
        Optional<TerraformSettings> configured =
                Optional.ofNullable(context.settings().run().terraform());
        Path module = Optional.ofNullable(folder)
                .or(() -> Optional.ofNullable(plan.getParent())
                        .filter(parent -> Files.isDirectory(parent.resolve(".terraform"))))
                .or(() -> configured.map(root -> Path.of(root.folder())))
                .orElse(terminal().workingDirectory());
        return TerraformSettings.in(
                module.toString(),
                program != null
                        ? program
                        : configured.map(TerraformSettings::program).orElse(null));
    }
}
