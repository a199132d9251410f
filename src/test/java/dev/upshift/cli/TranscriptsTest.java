package dev.upshift.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.Scenario;
import dev.upshift.sandbox.spec.ClusterSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Follows a page as its reader would, at a terminal, and compares the screen with the page's {@code console} blocks. A line
 * of three dots stands for any lines. A YAML block that begins with its name in a comment is saved under that name.
 */
@Tag("slow")
class TranscriptsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(console|yaml)\\n(.*?)^```$");
    private static final Pattern FILE_NAME = Pattern.compile("# (\\S+\\.yaml)\\n");
    private static final Pattern NEW_SANDBOX = Pattern.compile("sandbox create (\\S+)(?: --scenario (\\w+))?");
    private static final String PROMPT = "Type 'yes' to continue: ";

    @TempDir
    private Path folder;

    private Shell shell;
    private int lastExit;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder).atATerminal().with("NO_COLOR", "1").typing("yes\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"first-upgrade.md", "eksctl.md", "karpenter-upgrade.md", "nightly.md"})
    void aPageShowsWhatItsCommandsPrint(String page) throws IOException {
        if (page.equals("eksctl.md")) {
            replaceSandbox("basic", Scenario.BASIC.spec().tag("alpha.eksctl.io/cluster-name", "basic"));
        }
        List<MatchResult> blocks =
                BLOCK.matcher(Files.readString(Path.of("docs", page))).results().toList();
        assertThat(blocks).anyMatch(block -> block.group(1).equals("console"));

        for (MatchResult block : blocks) {
            Matcher name = FILE_NAME.matcher(block.group(2));
            if (block.group(1).equals("console")) {
                follow(block.group(2));
            } else if (name.lookingAt()) {
                shell.write(name.group(1), block.group(2));
            }
        }
    }

    private void follow(String transcript) throws IOException {
        for (String entry : transcript.substring("$ ".length()).split("(?m)^\\$ ")) {
            String command = entry.lines().findFirst().orElseThrow();
            String shown = entry.substring(command.length() + 1);
            String printed = type(command);

            assertThat(timeless(printed))
                    .withFailMessage("The page shows:%n$ %s%n%s%nBut it prints:%n%s", command, shown, printed)
                    .matches(withGaps(timeless(shown)));
        }
    }

    private String type(String command) throws IOException {
        if (command.equals("echo $?")) {
            return lastExit + "\n";
        }
        if (command.startsWith("rm ")) {
            Files.delete(folder.resolve(command.substring("rm ".length())));
            return "";
        }
        assertThat(command).startsWith("upshift ");
        String words = command.substring("upshift ".length());
        Shell.Ran ran = shell.runOnOneScreen(words);
        lastExit = ran.exit();
        Matcher created = NEW_SANDBOX.matcher(words);
        if (created.matches()) {
            String scenario = created.group(2) == null ? "basic" : created.group(2);
            replaceSandbox(
                    created.group(1),
                    Scenario.valueOf(scenario.toUpperCase(Locale.ROOT)).spec());
        }
        // The terminal echoes the answer, and a redrawn line leaves only its last state.
        return ran.out().replace(PROMPT, PROMPT + "yes\n").replaceAll("[^\\n\\r]*\\r\\e\\[K", "");
    }

    /** The command starts a sandbox today, but support periods end, so the pages need the fixed day of a spec. */
    private void replaceSandbox(String name, ClusterSpec spec) throws IOException {
        if (Files.exists(folder.resolve(name))) {
            PathUtils.deleteDirectory(folder.resolve(name));
        }
        SandboxDirectory.create(folder.resolve(name), Sandbox.of(spec));
    }

    private String timeless(String text) {
        // In this JVM the commands print whole paths, which wrap sooner than the names that a reader has typed.
        return text.replace("\n" + folder + "/", " ")
                .replace(folder + "/", "")
                .replace("/home/you/", "")
                .replaceAll("\\b([0-9a-f]{64}|[0-9a-f]{12})\\b", "DIGEST")
                .replaceAll("(?m)^\\d\\d:\\d\\d:\\d\\d", "TIME");
    }

    private static Pattern withGaps(String shown) {
        return Pattern.compile(
                shown.lines()
                        .map(line -> line.strip().equals("...") ? ".*?(?<![^\\n])" : Pattern.quote(line + "\n"))
                        .collect(joining()),
                Pattern.DOTALL);
    }
}
