package dev.upshift.process;

import static dev.upshift.process.LoggedCalls.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallLogTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    @TempDir(factory = org.junit.jupiter.api.io.TempDirFactory.Standard.class)
    private Path folder;

    @Test
    void aProgramIsLoggedByItsNameAndSubcommandAlone() throws IOException {
        String helm = script("helm", "cat; echo \"$@\" >&2; exit 1");
        String terraform = script("terraform", "echo \"$@\"");
        String hook = script("hook", "true");

        assertThat(LoggedCalls.of(folder, () -> {
                    Program.of(List.of(helm, "upgrade", "web", "--set", "password=" + SECRET))
                            .with(variables -> variables.put("HELM_KUBETOKEN", SECRET))
                            .reading(SECRET)
                            .run(TIMEOUT);
                    Program.of(List.of(terraform, "plan", "-var=password=" + SECRET))
                            .startIn(folder, null)
                            .await(TIMEOUT);
                    Program.of(List.of(hook, SECRET)).run(TIMEOUT);
                    assertThatThrownBy(() -> Program.of(List.of(folder + "/tofu", "show"))
                                    .run(TIMEOUT))
                            .isInstanceOf(Program.Missing.class);
                }))
                .containsExactlyInAnyOrder(
                        "program exit:1 - helm upgrade",
                        "program exit:0 - terraform plan",
                        "program exit:0 - hook",
                        "program failed:IOException - tofu show");
    }

    @Test
    void neitherAUrlNorAFailureNorAServerCanAddASecretOrALine() throws IOException {
        URI url = URI.create("https://me:" + SECRET + "@sts.example/a?X-Amz-Signature=" + SECRET + "#" + SECRET);

        assertThat(LoggedCalls.of(folder, () -> {
                    CallLog.request("aws", "", "GET", url).failed(new IOException(new IllegalStateException(SECRET)));
                    CallLog.request("aws", "A\nB", "GET", url).answered(200, "Bearer " + SECRET);
                    CallLog.request("aws", "", "PUT", url);
                }))
                .containsExactly(
                        "aws failed:IllegalStateException - GET sts.example/a",
                        "aws 200 - A?B GET sts.example/a",
                        "aws unfinished - PUT sts.example/a");
    }

    @Test
    void theCallsOfManyThreadsEachGetAWholeLine() throws IOException {
        assertThat(LoggedCalls.of(
                        folder,
                        () -> IntStream.range(0, 500)
                                .parallel()
                                .forEach(number -> CallLog.request("aws", "", "GET", URI.create("https://eks.example/"))
                                        .answered(200, "id" + number))))
                .hasSize(500)
                .doesNotHaveDuplicates()
                .allMatch(line -> line.matches("aws 200 id\\d+ GET eks.example/"));
    }

    @Test
    void aLogThatFailsLaterWarnsOnceAndFailsNoCall() throws IOException {
        Path pipe = folder.resolve("pipe");
        Program.of(List.of("mkfifo", pipe.toString())).run(TIMEOUT);
        CompletableFuture<Integer> reader = CompletableFuture.supplyAsync(() -> {
            try (InputStream in = Files.newInputStream(pipe)) {
                return in.read();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        List<String> warnings = new ArrayList<>();

        CallLog.start(pipe, "test", warnings::add);
        try {
            reader.join();
            assertThat(Program.of(List.of("true")).run(TIMEOUT).succeeded()).isTrue();
            CallLog.request("aws", "", "GET", URI.create("https://eks.example/"))
                    .answered(200, null);
        } finally {
            CallLog.stop();
        }

        assertThat(warnings).singleElement().asString().contains(pipe + " is incomplete");
    }

    private String script(String name, String body) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }
}
