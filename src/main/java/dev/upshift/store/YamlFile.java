package dev.upshift.store;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** A YAML file that a person writes, holding one document. Each error names the file and the line. */
public final class YamlFile {
    private static final String SAVE_AS_UTF_8 =
            "Save the file as UTF-8. UTF-16 is read only if it has a byte order mark.";
    private static final char NO_BREAK_SPACE = (char) 0xA0;
    private static final int MAX_ALIASES = 1000;
    private static final int MAX_VALUES = 500_000;

    /** In the failsafe schema every scalar is text, so 1.30 stays 1.30. */
    private static final LoadSettings PARSING = LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            .setMaxAliasesForCollections(MAX_ALIASES)
            .build();

    private final Path file;
    private final Reason reason;
    private int valuesRead;

    private YamlFile(Path file, Reason reason) {
        this.file = file;
        this.reason = reason;
    }

    /**
     * The document's root, which in an empty file is an empty value.
     *
     * @param reason of every error, here and in the values read from the root
     */
    public static YamlValue read(Path file, Reason reason) {
        YamlFile yaml = new YamlFile(file, reason);
        return yaml.parse(yaml.text());
    }

    private String text() {
        StringWriter text = new StringWriter();
        try (InputStream in = Files.newInputStream(file)) {
            new YamlUnicodeReader(in).transferTo(text);
        } catch (CharacterCodingException e) {
            throw new UpshiftException(reason, file + " is not UTF-8 text.", SAVE_AS_UTF_8, e);
        } catch (IOException e) {
            throw IoFailures.unreadable(file, reason, e);
        }
        return text.toString();
    }

    private YamlValue parse(String text) {
        List<YamlValue> documents = new ArrayList<>();
        try {
            for (Node root : new Compose(PARSING).composeAllFromString(text)) {
                documents.add(new YamlValue(this, root, ""));
            }
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(e, text);
        } catch (ReaderException e) {
            throw error(
                    lineAt(text, text.indexOf(e.getCodePoint())),
                    "YAML does not allow the character U+%04X.".formatted(e.getCodePoint()),
                    e.getCodePoint() == 0 ? SAVE_AS_UTF_8 : "Remove it.");
        } catch (YamlEngineException e) {
            throw new UpshiftException(reason, file + " cannot be read as YAML: " + e.getMessage(), "Correct it.", e);
        } catch (StackOverflowError e) {
            // The parser recurses, and has no limit of its own.
            throw new UpshiftException(reason, file + " is nested too deeply to be read.", "Check the path.", e);
        }
        documents.removeIf(YamlValue::isEmpty);
        if (documents.size() > 1) {
            throw documents
                    .get(1)
                    .error("A second YAML document starts here.", "Merge the two documents: remove the `---` line.");
        }
        return documents.isEmpty()
                ? new YamlValue(this, new ScalarNode(Tag.STR, "", ScalarStyle.PLAIN), "")
                : documents.get(0);
    }

    private UpshiftException syntaxError(MarkedYamlEngineException failure, String text) {
        int line = lineOf(failure.getProblemMark());
        int start = failure.getContextMark().isPresent() ? lineOf(failure.getContextMark()) : line;
        String within = start == line ? "" : " (" + failure.getContext() + " that starts at line " + start + ")";
        List<String> suspects =
                text.lines().limit(line).skip(Math.max(0, line - 2)).toList();
        return error(line, "This is not valid YAML: " + failure.getProblem() + within + ".", syntaxAdvice(suspects));
    }

    /** The parser often notices a fault only on the line after it. */
    private static String syntaxAdvice(List<String> suspects) {
        String text = String.join("\n", suspects);
        if (text.contains("\t")) {
            return "Use spaces, not tabs.";
        }
        if (text.indexOf(NO_BREAK_SPACE) >= 0) {
            return "Replace the no-break space (U+00A0) on this line or the one before with a plain space.";
        }
        return "Check the indentation, and quote any value that starts with * or contains \": \".";
    }

    /** A few aliases of aliases can stand for billions of values. */
    void countValue() {
        if (++valuesRead > MAX_VALUES) {
            throw new UpshiftException(
                    reason,
                    file + " contains too many values, counting those that its aliases repeat.",
                    "Check the path, and the aliases.");
        }
    }

    UpshiftException error(int line, String message, String fix) {
        return new UpshiftException(reason, file + ":" + line + ": " + message, fix);
    }

    static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    private static int lineAt(String text, int index) {
        return (int) text.substring(0, index + 1).lines().count();
    }
}
