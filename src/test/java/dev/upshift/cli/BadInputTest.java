package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.upshift.catalog.Catalog;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets one clear message and its exit code, and changes nothing. */
class BadInputTest {
    @TempDir
    private Path folder;

    private Shell shell;
    private String sandboxBefore;

    @BeforeEach
    void makeASandboxAndAPlan() {
        shell = new Shell(folder).withSandbox(Scenario.BASIC.spec());
        shell.run("plan upgrade --sandbox box --to 1.33 --save plan.json").expect(0);
        sandboxBefore = shell.read("box/sandbox.json");
    }

    @AfterEach
    void nothingHasChanged() {
        assertThat(shell.read("box/sandbox.json")).isEqualTo(sandboxBefore);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plan upgrade --sandbox box --to 1.30                      | 2 | bad-target-version | so 1.30 would be a rollback
            plan upgrade --sandbox box --to 1.32                      | 2 | bad-target-version | nothing to upgrade
            plan upgrade --sandbox box --to 1.99                      | 2 | bad-target-version | does not offer
            plan upgrade --sandbox box --to latest                    | 2 | bad-usage          | not a Kubernetes version
            plan upgrade --sandbox box                                | 2 | bad-usage          | --to
            plan upgrade --sandbox box --to 1.33 --strategy fast      | 2 | bad-usage          | lockstep, skew
            plan upgrade --sandbox box --to 1.33 --force-nodegroup x  | 2 | bad-usage          | general
            plan upgrade --sandbox box --to 1.33 --save no/such/plan  | 2 | bad-usage          | no/such
            plan upgrade --to 1.33                                    | 2 | bad-usage          | --cluster NAME
            plan addons --sandbox box --cluster shop                  | 2 | bad-usage          | More than one
            plan addons --sandbox box --region eu-west-1              | 2 | bad-usage          | only to --cluster
            plan addons --sandbox nowhere                             | 2 | bad-file           | no sandbox in
            plan addons --snapshot plan.json                          | 2 | bad-file           | a plan
            plan addons --sandbox box --config missing.yaml           | 2 | bad-settings       | does not exist
            plan addons --sandbox box --as-of tomorrow                | 2 | bad-usage          | not a date
            plan                                                      | 2 | bad-usage          | subcommand
            aply plan.json                                            | 2 | bad-usage          | Did you mean apply?
            apply plan.json                                           | 2 | no-consent         | --yes
            apply missing.json --yes                                  | 2 | bad-file           | does not exist
            apply plan.json --yes --all-stage                         | 2 | bad-usage          | Did you mean --all-stages?
            apply plan.json --yes --until 1.33/control-plan           | 2 | bad-usage          | Did you mean 1.33/control-plane?
            apply plan.json --yes --deadline soon                     | 2 | bad-usage          | not a time
            apply plan.json --yes --poll-interval 0s                  | 2 | bad-usage          | longer than zero
            apply plan.json --yes --abandon --all-stages              | 2 | bad-usage          | --abandon
            apply plan.json --yes --expect-digest 0123456789abcdef    | 3 | unexpected-digest  | not the plan that was reviewed
            verify --plan plan.json --stage 1.40                      | 2 | bad-usage          | 1.33
            unlock --snapshot plan.json                               | 2 | bad-usage          | cannot be changed
            sandbox create box                                        | 2 | bad-usage          | already contains a sandbox
            sandbox create other --scenario huge                      | 2 | bad-usage          | basic, demo
            """)
    void aCommandThatCannotBeCarriedOut(String command, int exit, String reason, String words) {
        Shell.Ran ran = shell.run(command + " -o json").expect(exit);

        assertThat(ran.json().path("reason").asString()).isEqualTo(reason);
        assertThat(ran.error()).startsWith("Error: ").contains(words, "Next: ");
    }

    @Test
    void aPlanThatWasEditedCutOffOrWrittenByANewerRelease() {
        String plan = shell.read("plan.json");

        assertThat(reasonFor(plan.replace("\"to\": \"1.33\"", "\"to\": \"1.34\"")))
                .isEqualTo("plan-edited");
        assertThat(reasonFor(plan.substring(0, plan.length() / 2))).isEqualTo("bad-file");
        assertThat(reasonFor("")).isEqualTo("bad-file");
        assertThat(reasonFor(plan.replace("\"formatVersion\": 1", "\"formatVersion\": 2")))
                .isEqualTo("newer-format");
    }

    @Test
    void aJournalThatCannotBeWrittenStopsTheRunBeforeAnyChange() throws IOException {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full), "This system has no device that acts as a full disk.");
        Files.createSymbolicLink(folder.resolve("plan.json.journal.jsonl"), full);

        assertThat(shell.run("apply plan.json --yes").expect(1).error()).contains("Could not write the journal");
    }

    @Test
    void aSandboxThatAnotherRunIsChanging() {
        try (SandboxDirectory held = SandboxDirectory.openForChanges(folder.resolve("box"), Catalog.bundled())) {
            shell.run("apply plan.json --yes").expect(6);
            shell.run("status --sandbox box").expect(0);
        }
    }

    @Test
    void savingOverTheSnapshotThatIsBeingRead() {
        shell.run("snapshot --sandbox box --save snapshot.json").expect(0);

        shell.run("plan addons --snapshot snapshot.json --save snapshot.json").expect(2);

        assertThat(shell.read("snapshot.json")).contains("\"kind\": \"snapshot\"");
    }

    @Test
    void aStackTraceComesOnlyWithDebug() {
        assertThat(shell.run("show missing.json --debug").err()).contains("\tat dev.upshift");
    }

    private String reasonFor(String plan) {
        shell.write("broken.json", plan);
        return shell.run("apply broken.json --yes -o json")
                .expect(2)
                .json()
                .path("reason")
                .asString();
    }
}
