package dev.upshift.report.commands;

import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Step;
import java.util.Objects;
import java.util.TreeMap;

/** A step that goes through Terraform. Its resource's address is known only from the state. */
record TerraformCommands(Script script, TerraformSettings root) {
    Script of(Step step) {
        script.comment("In " + root.valuesFile() + ", set:");
        new TreeMap<>(step.terraformVariables())
                .forEach((name, value) -> script.comment(name + " = \"" + value + "\""));
        if (step.action() instanceof Action.UpdateAddon update) {
            script.comment(
                    "If the plan below also changes a node group, do not apply it. Use 'aws eks update-addon' with --addon-version "
                            + update.to() + " --resolve-conflicts PRESERVE instead.");
        }
        script.comment("Then, with the resource's address from 'state list' in $address:");
        ShellCommand plan = terraform("plan")
                .shell("-target=\"$address\" -out=tfplan")
                .words(root.varFiles().stream().map(file -> "-var-file=" + file).toList());
        boolean goesBack = script.direction() == Direction.DOWN;
        return script.run(plan)
                .run(terraform("show")
                        .shell("-json tfplan")
                        .shell("| upshift terraform guard -")
                        .option("--expect-cluster", script.cluster())
                        .flag("--allow-rollback", goesBack))
                .run(terraform("apply").shell("tfplan"));
    }

    private ShellCommand terraform(String command) {
        ShellCommand start = root.workspace() == null
                ? ShellCommand.of()
                : ShellCommand.of("env", "TF_WORKSPACE=" + root.workspace());
        return start.words(Objects.requireNonNullElse(root.program(), "terraform"), root.folderFlag(), command);
    }
}
