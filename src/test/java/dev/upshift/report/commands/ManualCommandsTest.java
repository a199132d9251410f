package dev.upshift.report.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.formats.SamplePlans;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import dev.upshift.report.layout.TextStyle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands in bash, where aws and kubectl are functions that only record their arguments. */
class ManualCommandsTest {
    private static final SavedPlan SAVED = PlanFile.seal(SamplePlans.everything());
    private static final String RECORDERS = """
            record() { printf '%s|' "$@" >> calls; echo >> calls; }
            kubectl() { record kubectl "$@"; }
            aws() { record "$@"; case $2 in describe-addon) echo "$PRESENT";; *) echo 9;; esac; }
            """;
    private static final String PLACE = "|--region|eu-west-1|--profile|prod|";

    @TempDir
    Path folder;

    @Test
    void anyWordReachesTheProgramAsItIs() throws Exception {
        List<String> words = List.of(
                "",
                "a b",
                "it's",
                "it's $HOME!",
                "$(echo x)",
                "`x`",
                "*",
                "~",
                "a\\b\"",
                "#",
                "{a,b}",
                "two\nlines",
                "\033[2J'\\\001f",
                "=x",
                ";");
        List<String> lines = ShellCommand.of("printf", "%s|").words(words).lines(30);

        assertThat(lines).allMatch(line -> line.equals(TextStyle.clean(line)));
        assertThat(bash(lines)).isEqualTo(String.join("|", words) + "|");
    }

    @Test
    void aHopIsFollowedByItsUpdateAndNotByAWaiter() throws Exception {
        assertThat(calls("control-plane", ""))
                .containsExactly(
                        "eks|update-cluster-version" + PLACE
                                + "--name|shop|--kubernetes-version|1.33|--force|--query|update.id|--output|text|",
                        "eks|describe-update" + PLACE + "--name|shop|--update-id|9|--query|update.[status,errors]|");
    }

    @Test
    void aCustomAmiRollsToTheTemplateVersionJustMadeAndSendsNoVersion() throws Exception {
        List<String> calls = calls("gpu", "");

        assertThat(calls.get(0)).contains("--source-version|3|--launch-template-data|ImageId=ami-0123abcd|");
        assertThat(calls.get(1))
                .contains("--launch-template|id=lt-0abc,version=9|--force|")
                .doesNotContain("--kubernetes-version");
        assertThat(calls.get(2)).contains("describe-update", "--nodegroup-name|gpu|");
    }

    @Test
    void anAddonUpdateSendsItsValuesAndRoleAgainOnlyIfItHasThem() throws Exception {
        assertThat(calls("ebs", "a: b c").get(2))
                .contains("PRESERVE|--service-account-role-arn=a: b c|--configuration-values=a: b c|");
        assertThat(calls("ebs", "").get(2)).contains("PRESERVE|--query|");
    }

    @Test
    void adoptionBacksUpFirstAndCarriesNestedValues() throws Exception {
        List<String> calls = calls("adopt", "");

        assertThat(calls.get(0))
                .startsWith("kubectl|--kubeconfig|shop.kubeconfig|get|deployment/coredns|configmap/coredns|");
        assertThat(calls.get(1))
                .contains("OVERWRITE", "|{\"corefile\":\".:53 {\\n    ready\\n}\\n\",\"env\":{\"A\":\"it's\"}}|");
    }

    private List<String> calls(String step, String presentValue) throws Exception {
        Files.deleteIfExists(folder.resolve("calls"));
        List<String> script = new ArrayList<>(List.of(RECORDERS, "PRESENT=" + ShellCommand.quote(presentValue)));
        script.addAll(ManualCommands.of(
                SAVED, SAVED.plan().step(new StepId("1.33/" + step)).orElseThrow(), 60));
        bash(script);
        return Files.readAllLines(folder.resolve("calls"));
    }

    private String bash(List<String> script) throws Exception {
        Path file = Files.write(folder.resolve("script.sh"), script);
        Process bash = new ProcessBuilder("bash", "-eu", file.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(bash.waitFor()).as(output).isZero();
        return output;
    }
}
