package dev.upshift.cli;

import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the common commands once, in silence, so that Java can archive the classes that they load. */
public final class WarmUp {
    private static final String MANIFESTS = """
            {"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": "a"}}
            ---
            apiVersion: policy/v1beta1
            kind: PodDisruptionBudget
            metadata: {name: b}
            ---
            apiVersion: v1
            kind: Namespace
            """;

    private WarmUp() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("upshift-warm-up-");
        Path manifests = Files.writeString(folder.resolve("sample.yaml"), MANIFESTS);
        try {
            PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
            Terminal silent = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, Set.of(), Map.of(), folder);
            for (String command : List.of(
                    "scan . --to 1.36",
                    "scan . --to 1.36 -o json",
                    "scan . --to 1.36 -o sarif",
                    "--help",
                    "scan --help",
                    "demo")) {
                Main.run(silent, new StopSignal(), command.split(" ", -1));
            }
        } finally {
            Files.delete(manifests);
            Files.delete(folder);
        }
    }
}
