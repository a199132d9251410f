package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.support.RootCommand;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.store.ToolVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class HelpTest {
    @TempDir
    private Path folder;

    static CommandLine root(Path folder) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Terminal terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, Set.of(), Map.of(), folder);
        return Commands.under(new RootCommand(terminal, new StopSignal()));
    }

    static Stream<String> commands() {
        return below(root(Path.of("")))
                .map(command -> command.getCommandSpec().qualifiedName().substring("upshift ".length()));
    }

    static Stream<CommandLine> below(CommandLine parent) {
        return parent.getSubcommands().values().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), below(command)));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void fitsEightyColumnsAndEndsWithAnExampleOfItsCommand(String command) {
        String help = new Shell(folder).run(command + " --help").expect(0).out();
        String example = help.substring(help.indexOf("Example:"))
                .replace("\\\n", "")
                .replaceFirst("Example:\\s+upshift", "")
                .strip();

        assertThat(help.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
        assertThat(example).startsWith(command);
        assertThat(root(folder).parseArgs(example.split("\\s+")).errors()).isEmpty();
    }

    @Test
    void aCommandThatNeedsAnotherWordListsThem() {
        assertThat(new Shell(folder).run("capacity").expect(2).error())
                .contains("Add one of these subcommands: show, probe.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--version", "scan -V", "plan upgrade --version"})
    void everyCommandPrintsTheVersion(String command) {
        assertThat(new Shell(folder).run(command).expect(0).out()).isEqualTo("upshift " + ToolVersion.get() + "\n");
    }

    @Test
    void aGroupOfCommandsListsOnlyItsOwn() {
        assertThat(new Shell(folder).run("capacity --help").expect(0).out())
                .contains("\n  probe ")
                .doesNotContain("Try it:");
    }

    @Test
    void theFirstPageAndTheManualListEveryCommand() throws IOException {
        String help = new Shell(folder).run("--help").expect(0).out();
        String manual = Files.readString(Path.of("docs/commands.md"));

        assertThat(root(folder).getSubcommands().keySet()).allSatisfy(name -> {
            assertThat(help).contains("\n  " + name + "  ");
            assertThat(manual).contains("| `" + name);
        });
        assertThat(help).contains(root(folder).getCommandSpec().optionsMap().keySet());
        assertThat(help.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
    }
}
