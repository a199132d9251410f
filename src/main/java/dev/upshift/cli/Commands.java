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
import dev.upshift.cli.inspect.FixCommand;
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
import dev.upshift.cli.support.RootCommand;
import dev.upshift.report.layout.Wrapper;
import dev.upshift.store.ToolVersion;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Column.Overflow;
import picocli.CommandLine.Help.TextTable;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Every command, in the groups and the order of {@code upshift --help}. */
final class Commands {
    private static final int NAME_COLUMN = 14;

    private record Group(String heading, List<Class<?>> commands) {}

    private static final List<Group> GROUPS = List.of(
            new Group("Try it", List.of(DemoCommand.class, SandboxCommand.class)),
            new Group(
                    "Find what would break",
                    List.of(
                            ScanCommand.class,
                            FixCommand.class,
                            CheckCommand.class,
                            CapacityCommand.class,
                            TerraformCommand.class,
                            ExplainCommand.class)),
            new Group(
                    "Change a cluster",
                    List.of(
                            PlanCommand.class,
                            ShowCommand.class,
                            RehearseCommand.class,
                            ApplyCommand.class,
                            VerifyCommand.class)),
            new Group(
                    "Inspect and recover",
                    List.of(StatusCommand.class, DoctorCommand.class, UnlockCommand.class, SnapshotCommand.class)),
            new Group("Many clusters", List.of(ReleaseCommand.class, FleetCommand.class)),
            new Group("Set up", List.of(IamPolicyCommand.class, CompletionCommand.class)));

    private Commands() {}

    /** With every command. */
    static CommandLine under(RootCommand root) {
        return under(root, List.of());
    }

    /** With only the command that these arguments begin with, if any, because picocli reads every flag of each one that it is given. */
    static CommandLine under(RootCommand root, List<String> arguments) {
        List<Class<?>> all =
                GROUPS.stream().flatMap(group -> group.commands().stream()).toList();
        List<Class<?>> named = all.stream()
                .filter(type ->
                        arguments.indexOf(type.getAnnotation(Command.class).name()) == 0)
                .toList();
        CommandLine commandLine = new CommandLine(root);
        commandLine.getCommandSpec().version("upshift " + ToolVersion.get());
        (named.isEmpty() ? all : named).forEach(commandLine::addSubcommand);
        Converters.register(commandLine, root.terminal().workingDirectory());
        Map<String, IHelpSectionRenderer> sections = commandLine.getHelpSectionMap();
        sections.put(
                UsageMessageSpec.SECTION_KEY_OPTION_LIST_HEADING,
                help -> listOfCommands(help) + "\nOptions of every command:\n");
        sections.remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
        sections.remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST);
        return commandLine;
    }

    private static String listOfCommands(Help help) {
        StringBuilder list = new StringBuilder();
        for (Group group : GROUPS) {
            TextTable table = TextTable.forColumns(
                    help.colorScheme(),
                    new Help.Column(NAME_COLUMN, 2, Overflow.SPAN),
                    new Help.Column(Wrapper.WIDTH - NAME_COLUMN, 0, Overflow.WRAP));
            table.indentWrappedLines = 0;
            group.commands().stream()
                    .map(type -> type.getAnnotation(Command.class))
                    .forEach(command -> table.addRowValues(command.name(), command.description()[0]));
            list.append('\n').append(group.heading()).append(":\n").append(table);
        }
        return list.toString();
    }
}
