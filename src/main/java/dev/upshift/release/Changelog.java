package dev.upshift.release;

import dev.upshift.model.release.ReleaseVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/** A changelog in Keep a Changelog's form, or near it. */
final class Changelog {
    private static final Parser PARSER =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    private static final Pattern VERSION_HEADING =
            Pattern.compile("(?i)\\W*+(?:version |release )?(v?\\d++\\.\\d++[\\w.+-]*+).*", Pattern.DOTALL);
    private static final Pattern LINK =
            Pattern.compile("(https?://.+?)/(?:compare/.+?\\.{2,3}|releases/tag/|tree/)(.+)");

    /** @param link where its heading leads */
    record Section(ReleaseVersion version, @Nullable String link, List<Entry> entries) {
        /** The repository's URL, and this version's tag there. */
        Optional<MatchResult> place() {
            return Optional.ofNullable(link)
                    .map(LINK::matcher)
                    .filter(Matcher::matches)
                    .map(Matcher::toMatchResult);
        }
    }

    /** @param text as Markdown that stands by itself */
    record Entry(String category, String text) {}

    private final String source;
    private final List<Section> sections = new ArrayList<>();

    Changelog(String source) {
        this.source = source;
        List<Entry> entries = new ArrayList<>();
        String category = Categories.OTHER;
        int versionLevel = Integer.MAX_VALUE;
        for (Node block : EntryText.childrenOf(PARSER.parse(source))) {
            if (!(block instanceof Heading heading)) {
                add(block, category, entries);
                continue;
            }
            String title = wordsOf(heading);
            Matcher version = VERSION_HEADING.matcher(title);
            // A deeper heading that starts with a number is one of a version's own.
            if (version.matches() && (heading.getLevel() <= Math.max(versionLevel, 2))) {
                versionLevel = heading.getLevel();
                entries = new ArrayList<>();
                sections.add(new Section(
                        new ReleaseVersion(version.group(1).replaceFirst("[.-]+$", "")), linkOf(heading), entries));
                category = Categories.OTHER;
            } else if (title.toLowerCase(Locale.ROOT).matches("\\W*unreleased.*")) {
                entries = new ArrayList<>();
            } else {
                category = Categories.of(title);
            }
        }
    }

    Optional<Section> of(ReleaseVersion version) {
        return sections.stream()
                .filter(section -> section.version().isSameAs(version))
                .findFirst();
    }

    /** Newest first. By version and not by place, since a fix to an older line may stand anywhere. */
    List<Section> after(ReleaseVersion older, ReleaseVersion upTo) {
        return sections.stream()
                .filter(section -> older.isBefore(section.version()) && !upTo.isBefore(section.version()))
                .sorted(Comparator.comparing(Section::version, ReleaseVersion.ORDER.reversed()))
                .toList();
    }

    /** The changelog's own links tell the repository, and how it spells its tags. */
    Optional<String> compareLink(ReleaseVersion from, ReleaseVersion to) {
        return Stream.concat(Stream.of(of(to), of(from)).flatMap(Optional::stream), sections.stream())
                .filter(section -> section.place().isPresent())
                .findFirst()
                .map(model -> {
                    MatchResult place = model.place().orElseThrow();
                    Function<ReleaseVersion, String> tag = version -> of(version)
                            .flatMap(Section::place)
                            .map(own -> own.group(2))
                            .filter(own -> own.endsWith(version.bare()))
                            .orElse(place.group(2).replaceFirst("\\d+\\.\\d.*", "") + version.bare());
                    return place.group(1) + "/compare/" + tag.apply(from) + "..." + tag.apply(to);
                });
    }

    private void add(Node block, String category, List<Entry> entries) {
        if (block instanceof ListBlock) {
            for (Node item : EntryText.childrenOf(block)) {
                if (item.getFirstChild() != null) {
                    entries.add(new Entry(category, EntryText.of(item, source)));
                }
            }
        } else if (!(block instanceof LinkReferenceDefinition
                || block instanceof ThematicBreak
                || EntryText.isComment(block))) {
            entries.add(new Entry(category, EntryText.of(block, source)));
        }
    }

    private static String wordsOf(Heading heading) {
        StringBuilder words = new StringBuilder();
        heading.accept(new AbstractVisitor() {
            @Override
            public void visit(Text text) {
                words.append(text.getLiteral());
            }

            @Override
            public void visit(Code code) {
                words.append(code.getLiteral());
            }
        });
        return words.toString().strip();
    }

    private static @Nullable String linkOf(Heading heading) {
        return heading.getFirstChild() instanceof Link link ? link.getDestination() : null;
    }
}
