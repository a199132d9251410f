package dev.upshift.manifest.tree;

import tools.jackson.databind.node.StringNode;

/** A string that mentions {@code apiVersion}, and so may hold a manifest. Only such strings record their line. */
public final class ManifestText extends StringNode {
    private final int line;
    private final boolean keepsLines;

    private ManifestText(String text, int line, boolean keepsLines) {
        super(text);
        this.line = line;
        this.keepsLines = keepsLines;
    }

    /**
     * The node for any string.
     *
     * @param line where its text starts
     * @param keepsLines each of its lines is a line of the file, as in a block scalar or a heredoc
     */
    public static StringNode of(String text, int line, boolean keepsLines) {
        return text.contains("apiVersion") ? new ManifestText(text, line, keepsLines) : StringNode.valueOf(text);
    }

    /** The line around the string for a line inside it, counted from 1. */
    public int outerLine(int inner) {
        return keepsLines ? line + inner - 1 : line;
    }
}
