package dev.upshift.cli;

import dev.upshift.cli.apply.ApplyCommand;
import dev.upshift.cli.apply.RehearseCommand;
import dev.upshift.cli.apply.UnlockCommand;
import dev.upshift.cli.apply.VerifyCommand;
import dev.upshift.cli.fleet.FleetCommand;
import dev.upshift.cli.inspect.CapacityCommand;
import dev.upshift.cli.inspect.CheckCommand;
import dev.upshift.cli.inspect.DoctorCommand;
import dev.upshift.cli.inspect.ExplainCommand;
import dev.upshift.cli.inspect.ScanCommand;
import dev.upshift.cli.inspect.SnapshotCommand;
import dev.upshift.cli.inspect.StatusCommand;
import dev.upshift.cli.inspect.TerraformCommand;
import dev.upshift.cli.plan.PlanCommand;
import dev.upshift.cli.plan.ShowCommand;
import dev.upshift.cli.release.ReleaseCommand;
import dev.upshift.cli.setup.DemoCommand;
import dev.upshift.cli.setup.IamPolicyCommand;
import dev.upshift.cli.setup.SandboxCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Every command, in the order of the help. */
final class Commands {
    private static final List<Class<?>> ALL = List.of(
            DemoCommand.class,
            ScanCommand.class,
            SnapshotCommand.class,
            CheckCommand.class,
            PlanCommand.class,
            ShowCommand.class,
            RehearseCommand.class,
            ApplyCommand.class,
            StatusCommand.class,
            VerifyCommand.class,
            DoctorCommand.class,
            CapacityCommand.class,
            UnlockCommand.class,
            TerraformCommand.class,
            ReleaseCommand.class,
            FleetCommand.class,
            SandboxCommand.class,
            ExplainCommand.class,
            IamPolicyCommand.class,
            CompletionCommand.class);

    private Commands() {}

    /** Adds only the command that the first argument names, if any, because reading every command's flags is slow. */
    static void addTo(CommandLine root, List<String> args) {

        List<Class<?>> named = ALL.stream()
                .filter(command -> !args.isEmpty()
                        && command.getSimpleName().equalsIgnoreCase(args.get(0).replace("-", "") + "Command"))
                .filter(command -> command.getAnnotation(Command.class).name().equals(args.get(0)))
                .toList();
        (named.isEmpty() ? ALL : named).forEach(root::addSubcommand);
    }

    static void addAllTo(CommandLine root) {
        ALL.forEach(root::addSubcommand);
    }
}
