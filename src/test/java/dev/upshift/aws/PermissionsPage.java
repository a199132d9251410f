package dev.upshift.aws;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads the policies and roles out of the manual. */
public final class PermissionsPage {
    private PermissionsPage() {}

    /** The first block of this language under the heading. */
    public static String block(String heading, String language) {
        Pattern block = Pattern.compile("\n## " + heading + "\n.*?```" + language + "\n(.*?)```", Pattern.DOTALL);
        try {
            return block.matcher(Files.readString(Path.of("docs/permissions.md")))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
