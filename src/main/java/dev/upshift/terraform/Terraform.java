package dev.upshift.terraform;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.process.Program;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The command line of terraform, tofu or terragrunt, in one root module. */
record Terraform(TerraformSettings root) {
    private static final List<String> USUAL = List.of("terraform", "tofu");

    String program() {
        String named = root.program();
        List<String> candidates = named == null ? USUAL : List.of(named);
        return candidates.stream()
                .filter(Program::exists)
                .findFirst()
                .orElseThrow(() -> new UpshiftException(
                        Reason.NO_PROGRAM,
                        (named == null ? "Neither terraform nor tofu was" : named + " was not") + " found.",
                        "Put it on the PATH, or set terraform.program in the settings."));
    }

    /** What the user would type to run a command there. */
    String asTyped(String arguments) {
        return (root.workspace() == null ? "" : "TF_WORKSPACE=" + root.workspace() + " ") + program() + " "
                + root.folderFlag() + " " + arguments;
    }

    /** It starts in the module's folder, because Terragrunt has no -chdir and version managers choose by that folder. */
    Program.Started start(List<String> arguments, @Nullable Path output) {
        String program = program();
        List<String> command = new ArrayList<>(List.of(
                program.contains("/") ? Path.of(program).toAbsolutePath().toString() : program));
        command.addAll(arguments);
        try {
            return Program.of(command)
                    .with(variables -> {
                        variables.put("TF_IN_AUTOMATION", "1");
                        // Otherwise Terragrunt may ask questions, and wraps Terraform's output in its own log lines.
                        variables.put("TG_NON_INTERACTIVE", "true");
                        variables.put("TG_TF_FORWARD_STDOUT", "true");
                        // Unlike 'workspace select', this leaves the folder as the user had it.
                        Optional.ofNullable(root.workspace())
                                .ifPresent(workspace -> variables.put("TF_WORKSPACE", workspace));
                    })
                    .startIn(Path.of(root.folder()), output);
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.NO_PROGRAM, IoFailures.describe(e) + ".", "Check terraform.program in the settings.", e);
        }
    }
}
