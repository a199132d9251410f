package dev.upshift.release;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.release.Change;
import dev.upshift.model.release.Release;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The differences between two releases, and their impact.
 *
 * @param notes one for each change, if changelogs were given
 */
public record Comparison(
        String from,
        String to,
        List<Change> changes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Callout> mustKnow,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Notes> notes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<UnreadableSource> unread) {

    /** @param quoted the text is a changelog's, in Markdown */
    public record Callout(
            Topic topic,
            String name,
            String text,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean quoted) {}

    public enum Topic {
        /** What a changelog itself says must be read before the upgrade. */
        URGENT,
        ROLLS_NODES,
        BREAKING,
        IAM,
        CATALOG
    }

    /** @param gaps what could not be found, as sentences */
    public record Notes(
            Change change,
            @Nullable String compareUrl,
            List<Category> categories,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> gaps) {}

    /** @param entries in Markdown, newest first */
    public record Category(String name, List<String> entries) {}

    /** One release, and what to call it. */
    public record Side(String title, Release release, List<UnreadableSource> unread) {}

    /** @param changelogs a folder of {@code NAME/CHANGELOG.md} */
    public static Comparison of(Side from, Side to, Catalog catalog, @Nullable Path changelogs) {
        List<Change> changes = Change.between(from.release(), to.release());
        List<Notes> notes = changelogs == null ? List.of() : new ChangelogFolder(changelogs).notesOn(changes);
        List<Callout> callouts = new Callouts(catalog).of(changes, notes);
        List<UnreadableSource> unread =
                Stream.concat(from.unread().stream(), to.unread().stream()).toList();
        return new Comparison(from.title(), to.title(), changes, callouts, notes, unread);
    }
}
