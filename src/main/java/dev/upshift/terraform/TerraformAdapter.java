package dev.upshift.terraform;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.port.TerraformPort;
import dev.upshift.process.Program;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one Terraform command at a time, in the background. */
public final class TerraformAdapter implements TerraformPort.Writer, AutoCloseable {
    /** Gives a Terraform run that survived a crash of Upshift time to finish its update and release the state lock. */
    private static final String LOCK_TIMEOUT = "-lock-timeout=60s";

    private static final Duration LAST_WAIT = Duration.ofSeconds(30);

    private @Nullable PrivateFolder files;
    private Program.@Nullable Started last;

    @Override
    public void require(TerraformSettings root, Set<String> variables) {
        new Terraform(root).program();
        Stream.concat(Stream.of(root.folder()), root.varFiles().stream())
                .filter(path -> !path.equals(root.valuesFile()) && !Files.exists(Path.of(path)))
                .findFirst()
                .ifPresent(path -> {
                    throw new UpshiftException(
                            Reason.BAD_SETTINGS,
                            path + ", which the settings name for Terraform, does not exist.",
                            "Correct the 'terraform' section of the settings, or use --config to pass a settings file with this machine's paths.");
                });
        ValuesFile.of(root).requireNotOverridden(root, variables);
    }

    @Override
    public Pending<TerraformPlan> state(TerraformSettings root) {
        return show(root, List.of(), new PlanReader("The output of 'terraform show' for the state")::state);
    }

    @Override
    public Pending<TerraformPlan> plan(TerraformSettings root, String address, Map<String, String> values) {
        String planFile = filesIn(root).planFile().toString();
        List<String> arguments = new ArrayList<>(
                List.of("plan", "-input=false", "-json", LOCK_TIMEOUT, "-out=" + planFile, "-target=" + address));
        Stream.concat(root.varFiles().stream(), Stream.ofNullable(root.valuesFile()))
                .distinct()
                .filter(file -> Files.exists(Path.of(file)))
                .forEach(file -> arguments.add("-var-file=" + file));
        new TreeMap<>(values).forEach((name, value) -> arguments.add("-var=" + name + "=" + value));
        Program.Started planning = start(root, arguments, null);
        AtomicReference<Pending<TerraformPlan>> showing = new AtomicReference<>();
        return () -> planning.poll().flatMap(ended -> {
            requireSuccess(ended, root, "plan");
            PlanReader reader = new PlanReader("The output of 'terraform show' for the plan");
            return showing.updateAndGet(begun -> begun != null ? begun : show(root, List.of(planFile), reader::plan))
                    .poll();
        });
    }

    @Override
    public Pending<Applied> apply(TerraformSettings root) {
        PrivateFolder folder = filesIn(root);
        Program.Started applying = start(
                root,
                List.of(
                        "apply",
                        "-input=false",
                        "-json",
                        LOCK_TIMEOUT,
                        folder.planFile().toString()),
                null);
        return () -> applying.poll().map(ended -> {
            folder.close();
            if (ended.succeeded()) {
                return new Applied(Ending.DONE, "");
            }
            Diagnostics errors = Diagnostics.of(ended);
            errors.requireNoLock(new Terraform(root));
            Ending refusal = errors.says("ResourceInUseException") ? Ending.BUSY : Ending.FAILED;
            return new Applied(errors.says("Saved plan is stale") ? Ending.STALE : refusal, errors.complaint());
        });
    }

    @Override
    public Map<String, String> keptValues(TerraformSettings root) {
        return ValuesFile.of(root).read();
    }

    @Override
    public void keepValues(TerraformSettings root, Map<String, String> values) {
        ValuesFile.of(root).set(values);
    }

    /** A running command is never killed, because that would leave the state locked. */
    @Override
    public void close() {
        if (last != null) {
            last.await(LAST_WAIT);
        }
        if (files != null) {
            files.close();
        }
    }

    private interface Reading {
        TerraformPlan from(InputStream shown) throws IOException;
    }

    private Pending<TerraformPlan> show(TerraformSettings root, List<String> what, Reading reading) {
        Path output = filesIn(root).shownFile();
        Program.Started showing = start(
                root,
                Stream.concat(Stream.of("show", "-json", "-no-color"), what.stream())
                        .toList(),
                output);
        return () -> showing.poll().map(ended -> {
            requireSuccess(ended, root, "show");
            try (InputStream shown = Files.newInputStream(output, StandardOpenOption.DELETE_ON_CLOSE)) {
                return reading.from(shown);
            } catch (IOException e) {
                throw IoFailures.unreadable(output, Reason.STEP_FAILED, e);
            }
        });
    }

    private Program.Started start(TerraformSettings root, List<String> arguments, @Nullable Path output) {
        last = new Terraform(root).start(arguments, output);
        return last;
    }

    private PrivateFolder filesIn(TerraformSettings root) {
        if (files == null) {
            files = new PrivateFolder(Path.of(root.folder()));
        }
        return files;
    }

    private static void requireSuccess(Program.Ended ended, TerraformSettings root, String command) {
        if (!ended.succeeded()) {
            Diagnostics errors = Diagnostics.of(ended);
            Terraform terraform = new Terraform(root);
            errors.requireNoLock(terraform);
            throw new UpshiftException(
                    Reason.STEP_FAILED,
                    "Terraform's " + command + " failed: " + errors.complaint() + ".",
                    "Run '" + terraform.asTyped(command)
                            + "' for the details, after 'init' if the folder is new. Then apply the plan again.");
        }
    }
}
