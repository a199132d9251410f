package dev.upshift.terraform;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.process.Program;
import dev.upshift.process.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads the plan that the user passes to the guard: JSON, or a saved plan, which only the user's own Terraform can
 * open.
 */
public final class PlanInput {
    private static final byte[] ZIP = {'P', 'K', 3, 4};
    private static final Duration LONGEST_SHOW = Duration.ofMinutes(10);

    private PlanInput() {}

    /** @param root where a saved plan was made */
    public static TerraformPlan read(InputStream bytes, String name, Supplier<TerraformSettings> root)
            throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, ZIP.length);
        byte[] start = in.readNBytes(ZIP.length);
        in.unread(start);
        if (!Arrays.equals(start, ZIP)) {
            return new PlanReader(name).plan(in);
        }
        try (ScratchFolder scratch = new ScratchFolder()) {
            Path saved = scratch.resolve("tfplan");
            Files.copy(in, saved);
            Path output = scratch.resolve("plan.json");
            show(new Terraform(root.get()), saved, output, name);
            try (InputStream shown = Files.newInputStream(output)) {
                return new PlanReader(name).plan(shown);
            }
        }
    }

    private static void show(Terraform terraform, Path saved, Path output, String name) {
        Optional<Program.Ended> ended = terraform
                .start(List.of("show", "-json", "-no-color", saved.toString()), output)
                .await(LONGEST_SHOW);
        if (ended.filter(Program.Ended::succeeded).isEmpty()) {
            String why = ended.map(failed -> Diagnostics.of(failed).complaint()).orElse("it did not finish");
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "%s is a saved plan, and %s could not show it in %s: %s."
                            .formatted(
                                    name, terraform.program(), terraform.root().folder(), why),
                    "Name the folder and the program that made it with --chdir and --program. Or give the output of 'terraform show -json PLANFILE'.");
        }
    }
}
