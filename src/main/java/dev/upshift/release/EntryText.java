package dev.upshift.release;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Document;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.markdown.MarkdownRenderer;

/** An entry of a changelog as Markdown that stands by itself: as it was written, unless it holds HTML, an image or a link that could run something, or would read differently alone. */
public final class EntryText extends AbstractVisitor {
    private static final MarkdownRenderer RENDERER = MarkdownRenderer.builder().build();

    static final Parser PARSER =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();

    /** A web or mail address, or a relative one. An escape or an entity before the path could spell out a scheme. */
    private static final Pattern SAFE_LINK = Pattern.compile("(?is)(?:https?|mailto):.*|[^:&\\\\/?#]*+(?:[/?#].*)?");

    private boolean definesLinks;

    private EntryText() {}

    /** @param block a list's item, whose marker is left out, or any other block */
    static String of(Node block, String source) {
        int indent = block instanceof ListItem item ? Objects.requireNonNullElse(item.getContentIndent(), 0) : 0;
        List<SourceSpan> spans = block.getSourceSpans();
        SourceSpan first = spans.get(0);
        SourceSpan last = spans.get(spans.size() - 1);
        String whole = source.substring(
                first.getInputIndex() - first.getColumnIndex(), last.getInputIndex() + last.getLength());
        String unmarked = indent == 0 ? whole : whole.replaceFirst("^\\s*(?:[-+*]|\\d+[.)])\\s*", "");
        String written = unmarked.lines()
                .map(line -> line.replaceFirst("^ {0," + indent + "}", ""))
                .collect(Collectors.joining("\n"))
                .stripTrailing();

        return harmless(block instanceof ListItem ? childrenOf(block) : List.of(block), written);
    }

    /**
     * An entry after a label. It is cut between its blocks, because a part of a block may read as other markup.
     *
     * @param whole false for only its first block
     */
    public static String quoted(String label, String entry, boolean whole) {
        Node first = PARSER.parse(entry).getFirstChild();
        String text = whole || first == null || first.getNext() == null ? entry : of(first, entry);
        String labelled = label + (first instanceof Paragraph ? "" : "\n\n") + text;
        return harmless(childrenOf(PARSER.parse(labelled)), labelled);
    }

    /** Returns the text as it was written if that means the same as these blocks do once they are harmless. */
    private static String harmless(List<Node> blocks, String written) {
        Document alone = new Document();
        blocks.forEach(alone::appendChild);
        EntryText visitor = new EntryText();
        alone.accept(visitor);
        String harmless = RENDERER.render(alone);
        return !visitor.definesLinks && RENDERER.render(PARSER.parse(written)).equals(harmless)
                ? written
                : harmless.strip();
    }

    static String strong(String words) {
        Node emphasis = new StrongEmphasis();
        emphasis.appendChild(new Text(words));
        Node paragraph = new Paragraph();
        paragraph.appendChild(emphasis);
        return harmless(List.of(paragraph), "");
    }

    static List<Node> childrenOf(Node parent) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
                .toList();
    }

    static boolean isComment(Node block) {
        return block instanceof HtmlBlock html && html.getLiteral().strip().matches("(?s)<!--.*-->");
    }

    @Override
    public void visit(HtmlInline html) {
        replace(html, new Text(html.getLiteral()));
    }

    @Override
    public void visit(HtmlBlock html) {
        Paragraph words = new Paragraph();
        words.appendChild(new Text(html.getLiteral().replaceAll("\\s+", " ")));
        replace(html, words);
    }

    /** Reading the notes must fetch nothing. */
    @Override
    public void visit(Image image) {
        Link link = new Link(image.getDestination(), image.getTitle());
        childrenOf(image).forEach(link::appendChild);
        replace(image, link);
        visit(link);
    }

    @Override
    public void visit(Link link) {
        visitChildren(link);
        if (!SAFE_LINK.matcher(link.getDestination()).matches()) {
            childrenOf(link).forEach(link::insertBefore);
            link.unlink();
        }
    }

    /** It would also apply to the entries of other changelogs. */
    @Override
    public void visit(LinkReferenceDefinition definition) {
        definesLinks = true;
        definition.unlink();
    }

    private static void replace(Node old, Node by) {
        old.insertBefore(by);
        old.unlink();
    }
}
