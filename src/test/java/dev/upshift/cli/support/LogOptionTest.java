package dev.upshift.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogOptionTest {
    @TempDir
    private Path folder;

    @Test
    void everyCommandAddsToTheSameLog() {
        Shell shell = new Shell(folder);
        shell.run("--log calls.log sandbox create box").expect(0);
        shell.write("fleet.yaml", "waves: [{name: all, clusters: [{sandbox: box}]}]");
        shell.run("fleet status fleet.yaml --log calls.log").expect(0);

        assertThat(shell.read("calls.log"))
                .matches("# upshift .*: upshift sandbox create\n# upshift .*: upshift fleet status\n");
    }

    @Test
    void aLogThatCannotBeOpenedStopsTheCommandBeforeItBegins() {
        Shell.Ran ran = new Shell(folder)
                .run("sandbox create box --log missing/calls.log")
                .expect(1);

        assertThat(ran.error()).contains("calls.log cannot be written: no such file or folder");
        assertThat(folder.resolve("box")).doesNotExist();
    }

    @Test
    void aFileThatIsNotALogIsLeftAlone() {
        Shell shell = new Shell(folder);
        shell.write("a.yaml", "kind: Pod\n");

        assertThat(shell.run("scan --to 1.33 --log a.yaml b.yaml").expect(2).error())
                .contains("is not a log");
        assertThat(shell.read("a.yaml")).isEqualTo("kind: Pod\n");
    }
}
