package dev.upshift.manifest.hcl;

import dev.upshift.manifest.tree.Unreadable;
import java.util.Locale;

/** Reads a Terraform or OpenTofu file in either of its two syntaxes. */
public final class Hcl {
    private Hcl() {}

    /**
     * @param name the file's name, which says whether it is JSON
     * @throws Unreadable with the line, if the text is not valid
     */
    public static Body parse(String name, String text) {
        return name.toLowerCase(Locale.ROOT).endsWith(".json") ? JsonSyntax.parse(text) : NativeSyntax.parse(text);
    }
}
