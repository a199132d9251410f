package dev.upshift.release;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Document;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.markdown.MarkdownRenderer;

/** An entry of a changelog as Markdown that stands by itself: as it was written, unless it holds HTML or an image, or would read differently alone. */
final class EntryText extends AbstractVisitor {
    private static final MarkdownRenderer RENDERER = MarkdownRenderer.builder().build();

    private static final Parser PARSER = Parser.builder().build();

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

        Document alone = new Document();
        (block instanceof ListItem ? childrenOf(block) : List.of(block)).forEach(alone::appendChild);
        alone.accept(new EntryText());
        String harmless = RENDERER.render(alone);
        return RENDERER.render(PARSER.parse(written)).equals(harmless) ? written : harmless.strip();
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
        visitChildren(image);
        Link link = new Link(image.getDestination(), image.getTitle());
        childrenOf(image).forEach(link::appendChild);
        replace(image, link);
    }

    private static void replace(Node old, Node by) {
        old.insertBefore(by);
        old.unlink();
    }
}
