package dev.upshift.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.fix.RepositoryFiles.TextFile;
import dev.upshift.fix.text.UnifiedDiff;
import dev.upshift.fix.text.Unsafe;
import dev.upshift.manifest.tree.Field;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.AtomicFiles;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects the changes that can be made safely, and the reasons for which the others cannot. */
public final class Patch {
    private final RepositoryFiles files;
    private final SortedMap<TextFile, Map<Field, String>> values = new TreeMap<>(Comparator.comparing(TextFile::path));
    private final List<FixReport.Edit> edits = new ArrayList<>();
    private final Set<FixReport.Left> left = new LinkedHashSet<>();

    /** @param paths as the user typed them; no file outside them is edited */
    public Patch(List<String> paths, Path workingDirectory) {
        files = new RepositoryFiles(paths, workingDirectory);
    }

    String textOf(String file) throws Unsafe {
        return files.open(file).text();
    }

    /** For a manual step that is due, and has no place in the files. */
    void leaveToUser(String subject, String reason) {
        leave(/* place= */ null, subject, reason, /* required= */ true);
    }

    /** For a manual step whose turn has not come. */
    void leaveForLater(String subject, String reason) {
        leave(/* place= */ null, subject, reason, /* required= */ false);
    }

    void leave(@Nullable Source place, String subject, String reason, boolean required) {
        left.add(new FixReport.Left(
                place == null ? null : place.file(), place == null ? null : place.line(), subject, reason, required));
    }

    void add(FieldChange change) {
        Map<Field, TextFile> places = new LinkedHashMap<>();
        for (Field field : change.values().keySet()) {
            try {
                TextFile file = files.open(field.file());
                file.editor().requireEditable(field);
                places.put(field, file);
            } catch (Unsafe e) {
                leave(field.place(), change.subject(), e.reason(), change.required());
                change.values().keySet().stream()
                        .filter(other -> !other.equals(field))
                        .forEach(other -> leave(
                                other.place(),
                                change.subject(),
                                "It has to change together with " + field.file() + ":" + field.line() + ".",
                                change.required()));
                return;
            }
        }
        places.forEach((field, file) -> {
            String value = Objects.requireNonNull(change.values().get(field));
            if (values.computeIfAbsent(file, unused -> new HashMap<>()).putIfAbsent(field, value) == null) {
                edits.add(new FixReport.Edit(
                        field.file(), field.line(), change.subject(), field.value(), value, change.notes()));
            }
        });
    }

    /** No file is written until all have been edited in memory, parsed again, and found unchanged on disk. */
    public FixReport finish(boolean write, List<UnreadableSource> unread) {
        Map<TextFile, String> results = new LinkedHashMap<>();
        values.forEach((file, fields) -> results.put(file, edited(file, fields)));
        StringBuilder diff = new StringBuilder();
        results.forEach((file, text) -> diff.append(UnifiedDiff.of(files.nameInDiff(file), file.text(), text)));
        if (write) {
            results.keySet().forEach(Patch::requireUnchanged);
            results.forEach((file, text) -> AtomicFiles.rewrite(file.path(), out -> out.write(text.getBytes(UTF_8))));
        }
        edits.sort(Comparator.comparing(FixReport.Edit::file).thenComparing(FixReport.Edit::line));
        return new FixReport(write, List.copyOf(edits), List.copyOf(left), unread, diff.toString());
    }

    private static String edited(TextFile file, Map<Field, String> fields) {
        try {
            return file.editor().replace(fields);
        } catch (Unsafe e) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    file.path() + " cannot be edited, so no file was changed. " + e.reason(),
                    "Edit that file yourself, and run the command again.");
        }
    }

    private static void requireUnchanged(TextFile file) {
        try {
            if (!Arrays.equals(Files.readAllBytes(file.path()), file.text().getBytes(UTF_8))) {
                throw new UpshiftException(
                        Reason.WRITE_FAILED,
                        "Something else has just changed " + file.path() + ", so no file was written.",
                        "Run the command again.");
            }
        } catch (IOException e) {
            throw IoFailures.unreadable(file.path(), Reason.BAD_FILE, e);
        }
    }
}
