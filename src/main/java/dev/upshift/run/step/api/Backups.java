package dev.upshift.run.step.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Digests;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.port.BackupPort;
import dev.upshift.store.AtomicFiles;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.IoFailures;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Stores write-once backups, each in a Secret and in a file next to the plan. If both exist, the Secret is the one that
 * counts.
 */
public final class Backups {
    private final SavedPlan saved;
    private final Path folder;
    private final BackupPort secrets;
    private final Ledger ledger;
    private final Map<StepId, String> known = new HashMap<>();

    public Backups(SavedPlan saved, Path planFile, BackupPort secrets, Ledger ledger) {
        this.saved = saved;
        this.folder = planFile.resolveSibling(planFile.getFileName() + ".backups");
        this.secrets = secrets;
        this.ledger = ledger;
    }

    /** Reads the backup from the Secret, or from the file if someone has deleted the Secret. */
    public Optional<Backup> of(Step step) {
        return text(step).map(text -> Json.MAPPER.readValue(text, Backup.class)).or(() -> readFile(step));
    }

    /**
     * Makes sure that the step has its backup in both places.
     *
     * @return true if that took a change, so that the step must leave its own for its next turn
     */
    public boolean take(Step step, Supplier<Backup> backup) {
        Optional<String> existing = text(step);
        if (existing.isPresent()) {
            writeFile(step, existing.get());
            return false;
        }
        // A file without its Secret is from before the change, and the cluster may have changed since.
        String text = Documents.format(DocumentKind.BACKUP, readFile(step).orElseGet(backup));
        ledger.change(step, "Backing up to the Secret kube-system/" + secretName(step) + ".", writers -> {
            writers.backups().create(secretName(step), text);
            return text;
        });
        return true;
    }

    /** Describes the backup's location, for messages. */
    public String whereIs(Step step) {
        return file(step) + " and the Secret kube-system/" + secretName(step);
    }

    private Optional<String> text(Step step) {
        return Optional.ofNullable(known.computeIfAbsent(
                step.id(), unused -> secrets.read(secretName(step)).orElse(null)));
    }

    private Optional<Backup> readFile(Step step) {
        return Optional.of(file(step))
                .filter(Files::exists)
                .map(file -> Documents.read(file, DocumentKind.BACKUP, Backup.class));
    }

    private void writeFile(Step step, String text) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw IoFailures.couldNot(
                    "create the folder " + folder + " for backups",
                    e,
                    "Free some disk space, or copy the plan to a writable folder. Then apply the plan again.");
        }
        AtomicFiles.writeOnce(file(step), out -> out.write(text.getBytes(UTF_8)));
    }

    private Path file(Step step) {
        return folder.resolve(saved.id() + "-" + step.id().text().replaceAll("[^\\w.@-]", "_") + ".json");
    }

    private String secretName(Step step) {
        return "upshift-backup-" + saved.id() + "-"
                + Digests.sha256(step.id().text()).substring(0, 10);
    }
}
