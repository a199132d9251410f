package dev.upshift.terraform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.manifest.hcl.Body;
import dev.upshift.manifest.hcl.Hcl;
import dev.upshift.manifest.hcl.Span;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.store.AtomicFiles;
import dev.upshift.store.IoFailures;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.node.ObjectNode;

/** A file of variables, in Terraform's own syntax or in JSON. It may hold secrets, so no error quotes it. */
record ValuesFile(Path file) {
    private static final Pattern AUTO_LOADED = Pattern.compile("(terraform|.*\\.auto)\\.tfvars(\\.json)?");

    /** Keeps 1.30 from becoming 1.3. */
    private static final ObjectReader EXACT = Json.MAPPER
            .reader()
            .with(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

    static ValuesFile of(TerraformSettings root) {
        if (root.valuesFile() == null) {
            throw new UpshiftException(
                    Reason.BAD_SETTINGS,
                    "terraform.valuesFile is not set, so a later Terraform run would revert the new versions.",
                    "Set terraform.valuesFile in the settings.");
        }
        return new ValuesFile(Path.of(root.valuesFile()));
    }

    /** Returns strings without their quotes. A missing file gives an empty map. */
    Map<String, String> read() {
        String text = text();
        Map<String, String> values = new HashMap<>();
        if (isJson()) {
            json(text).forEachEntry((name, value) -> values.put(name, value.isValueNode() ? value.asString() : ""));
        } else {
            spans(text)
                    .forEach((name, span) -> values.put(
                            name, text.substring(span.start(), span.end()).replaceFirst("^\"(.*)\"$", "$1")));
        }
        return values;
    }

    void set(Map<String, String> values) {
        String text = text();
        for (Map.Entry<String, String> value : new TreeMap<>(values).entrySet()) {
            text = isJson()
                    ? Json.PRETTY.writeValueAsString(json(text).put(value.getKey(), value.getValue())) + "\n"
                    : assign(text, value.getKey(), value.getValue());
        }
        byte[] bytes = text.getBytes(UTF_8);
        try {
            Set<PosixFilePermission> mode = Files.exists(file)
                    ? Files.getPosixFilePermissions(file)
                    : PosixFilePermissions.fromString("rw-r--r--");
            AtomicFiles.write(file, out -> out.write(bytes));
            Files.setPosixFilePermissions(file, mode);
        } catch (IOException e) {
            throw IoFailures.couldNot("write " + file, e, "Check its permissions.");
        }
    }

    /** The user's own runs must read this file, and none after it that sets the same variables. */
    void requireNotOverridden(TerraformSettings root, Set<String> variables) {
        read();
        Path folder = Path.of(root.folder());
        List<Path> inOrder = Stream.concat(
                        autoLoaded(folder), root.varFiles().stream().map(Path::of))
                .toList();
        if (!inOrder.contains(file)) {
            throw new UpshiftException(
                    Reason.BAD_SETTINGS,
                    "Terraform would not read " + file
                            + ", so a later Terraform run would revert the versions saved there.",
                    "List it under terraform.varFiles, or give it a name such as versions.auto.tfvars.");
        }
        for (Path later : inOrder.subList(inOrder.lastIndexOf(file) + 1, inOrder.size())) {
            new ValuesFile(later)
                    .read().keySet().stream()
                            .filter(variables::contains)
                            .sorted()
                            .findFirst()
                            .ifPresent(variable -> {
                                throw new UpshiftException(
                                        Reason.BAD_SETTINGS,
                                        "%s sets %s and is read after %s, so it would override the version saved there."
                                                .formatted(later, variable, file),
                                        "Make it the terraform.valuesFile, or take the variable out of it.");
                            });
        }
    }

    /** In Terraform's order: terraform.tfvars, then the others by name. */
    private Stream<Path> autoLoaded(Path folder) {
        try (Stream<Path> present = Files.list(folder)) {
            return Stream.concat(present, Stream.of(file).filter(own -> folder.equals(own.getParent())))
                    .distinct()
                    .filter(candidate -> AUTO_LOADED
                            .matcher(candidate.getFileName().toString())
                            .matches())
                    .sorted(Comparator.comparing((Path candidate) ->
                                    candidate.getFileName().toString().contains(".auto."))
                            .thenComparing(Comparator.naturalOrder()))
                    .toList()
                    .stream();
        } catch (IOException e) {
            throw IoFailures.unreadable(folder, Reason.BAD_SETTINGS, e);
        }
    }

    private String assign(String text, String name, String value) {
        String literal = Json.MAPPER.writeValueAsString(value);
        Span span = spans(text).get(name);
        if (span != null) {
            return text.substring(0, span.start()) + literal + text.substring(span.end());
        }
        String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        return text + (text.isEmpty() || text.endsWith("\n") ? "" : lineEnd) + name + " = " + literal + lineEnd;
    }

    private boolean isJson() {
        return file.toString().endsWith(".json");
    }

    private String text() {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (CharacterCodingException e) {
            throw unusable("it is not UTF-8 text");
        } catch (IOException e) {
            throw IoFailures.unreadable(file, Reason.BAD_FILE, e);
        }
    }

    private Map<String, Span> spans(String text) {
        try {
            Body values = Hcl.parse("values.tfvars", text);
            if (!values.blocks().isEmpty()) {
                throw unusable("see line " + values.blocks().get(0).line());
            }
            Map<String, Span> spans = new LinkedHashMap<>();
            values.attributes()
                    .forEach(attribute ->
                            spans.put(attribute.name(), attribute.value().span()));
            return spans;
        } catch (Unreadable e) {
            throw unusable("see line " + e.line().orElse(1));
        }
    }

    private ObjectNode json(String text) {
        try {
            return text.isBlank()
                    ? Json.MAPPER.createObjectNode()
                    : EXACT.readTree(text).asObject();
        } catch (JacksonException e) {
            throw unusable("it is not a JSON object");
        }
    }

    private UpshiftException unusable(String why) {
        return new UpshiftException(
                Reason.BAD_FILE,
                file + " cannot be read as Terraform's variables: " + why + ".",
                "Correct the file. Upshift has not changed it.");
    }
}
