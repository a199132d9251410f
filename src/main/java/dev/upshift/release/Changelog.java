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
import org.jspecify.annotations.Nullable;

/** A changelog in Keep a Changelog's form, or as a release tool generates it. */
final class Changelog {

    private static final String BEFORE_VERSION = "version |release |(?:release notes|changelog) for |helm chart ";
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern EKS_BUILD = Pattern.compile("(-minimal)?-eksbuild\\.\\d+$");

    /** Kubernetes's release tool puts this under "Urgent Upgrade Notes", as a heading or as a line. */
    private static final Pattern EXHORTATION =
            Pattern.compile("(?i)\\W*no, really, you must read this before you upgrade\\W*");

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

    private final Pattern versionHeading;
    private int versionLevel = Integer.MAX_VALUE;

    /** Where the blocks that are being read go. Before the first version, nothing keeps them. */
    private List<Entry> entries = new ArrayList<>();

    private String category = Categories.OTHER;
    private int categoryLevel;

    /** @param name the component's, which may stand before each version */
    Changelog(String name, String source) {
        this.source = source;
        versionHeading = Pattern.compile("(?is)\\W*+(?:" + BEFORE_VERSION + "|" + Pattern.quote(name)
                + "[ @/-])?\\[?(v?\\d++\\.\\d++[\\w.+-]*+)(.*)");
        for (Node block : EntryText.childrenOf(EntryText.PARSER.parse(source))) {
            if (block instanceof Heading heading) {
                read(heading);
            } else {
                add(block);
            }
        }
    }

    private void read(Heading heading) {
        String title = wordsOf(heading);
        Matcher version = versionHeading.matcher(title);
        if (version.matches() && startsVersion(heading, version.group(2))) {
            versionLevel = Math.min(versionLevel, heading.getLevel());
            entries = new ArrayList<>();
            sections.add(new Section(
                    new ReleaseVersion(version.group(1).replaceFirst("[.-]+$", "")), linkOf(heading), entries));
            category = Categories.OTHER;
        } else if (title.toLowerCase(Locale.ROOT).matches("\\W*unreleased.*")) {
            entries = new ArrayList<>();
        } else if (Categories.isLifted(category)
                && heading.getLevel() > categoryLevel
                && !Categories.isKind(Categories.of(title))) {
            addTitle(title);
        } else {
            category = Categories.of(title);
            categoryLevel = heading.getLevel();
            if (!Categories.isLifted(category)
                    && Categories.ACTION_REQUIRED.matcher(title).find()) {
                category = Categories.URGENT;
                addTitle(title);
            }
        }
    }

    /**
     * Release tools give a patch a deeper heading than a minor version, with a link or a date. Any other deeper heading that starts
     * with a number is one of a version's own.
     */
    private boolean startsVersion(Heading heading, String afterVersion) {
        String link = linkOf(heading);
        return heading.getLevel() <= Math.max(versionLevel, 2)
                || DATE.matcher(afterVersion).find()
                || (link != null && link.contains("/compare/"));
    }

    /** The heading of a single note says what the paragraphs after it are about. */
    private void addTitle(String title) {
        if (!title.isEmpty() && !EXHORTATION.matcher(title).matches()) {
            entries.add(new Entry(category, EntryText.strong(title)));
        }
    }

    /** An EKS add-on's version is that of its project plus EKS's own build number, which the project's changelog lacks. */
    ReleaseVersion asListed(ReleaseVersion version) {
        boolean listsBuilds = sections.stream()
                .anyMatch(section -> EKS_BUILD.matcher(section.version().text()).find());
        return listsBuilds
                ? version
                : new ReleaseVersion(EKS_BUILD.matcher(version.text()).replaceFirst(""));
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

    private void add(Node block) {
        if (block instanceof ListBlock) {
            for (Node item : EntryText.childrenOf(block)) {
                if (item.getFirstChild() != null) {
                    entries.add(new Entry(category, EntryText.of(item, source)));
                }
            }
        } else if (!(block instanceof LinkReferenceDefinition
                || block instanceof ThematicBreak
                || EntryText.isComment(block))) {
            String text = EntryText.of(block, source);
            if (!EXHORTATION.matcher(text).matches()) {
                entries.add(new Entry(category, text));
            }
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
