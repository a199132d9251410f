package dev.upshift.manifest.pins;

import dev.upshift.manifest.hcl.Body;
import dev.upshift.manifest.hcl.Expression;
import dev.upshift.manifest.tree.Field;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads Terraform's {@code helm_release} resources, the modules that wrap them, and which folders are used as modules. */
record TerraformPins(Source file, Declarations found) {
    void read(Body body) {
        for (Body.Block block : body.blocks("resource")) {
            if (block.labels().size() == 2 && block.labels().get(0).equals("helm_release")) {
                block.body()
                        .literal("chart")
                        .filter(chart -> !chart.startsWith("."))
                        .ifPresent(chart -> add(
                                ObjectRef.of("helm_release", block.labels().get(1)), block.body(), chart, "version"));
            }
        }
        for (Body.Block module : body.blocks("module")) {
            readInputs(ObjectRef.of("module", String.join(".", module.labels())), "", module.body());
            module.body()
                    .literal("source")
                    .filter(source -> source.startsWith("."))
                    .ifPresent(source -> found.uses.add(FolderUse.by(String.valueOf(file.file()), source)));
        }
    }

    /** Modules that wrap {@code helm_release} take a {@code chart_version}, often in an input that is named after the chart. */
    private void readInputs(ObjectRef module, String input, Body body) {
        if (body.value("chart_version").isPresent()) {
            add(module, body, body.literal("chart").orElse(input.replace('_', '-')), "chart_version");
        }
        for (Body.Attribute attribute : body.attributes()) {
            if (attribute.value() instanceof Body nested) {
                readInputs(module, attribute.name(), nested);
            }
        }
    }

    private void add(ObjectRef block, Body body, String chart, String key) {
        Pin.Artifact artifact =
                Pin.Artifact.chart(chart, body.literal("repository").orElse(""));
        Optional<Expression> version = body.value(key);
        if (version.filter(value -> value.literal().isEmpty()).isPresent()) {
            artifact = artifact.decided(
                    version.get() instanceof Expression.Reference reference ? reference.path() : "an expression");
        }
        int line = body.attributes().stream()
                .filter(attribute -> attribute.name().equals(key))
                .mapToInt(Body.Attribute::line)
                .max()
                .orElse(body.span().line());
        found.pins.add(new Pin(
                Pin.Form.TERRAFORM,
                block,
                artifact,
                new Field(file.at(line), key, body.literal(key).orElse(""), chart),
                new Pin.Release(body.literal("name").orElse(""), "", valuesOf(body)),
                null));
    }

    private static Map<String, String> valuesOf(Body release) {
        ImageValues values = new ImageValues();
        for (Expression document :
                release.value("values").map(Expression::parts).orElse(List.of())) {
            if (document instanceof Expression.Interpolated text) {
                values.addYaml(text.text());
            } else if (document instanceof Expression.Call call) {
                call.parts().forEach(argument -> collect("", argument, values));
            } else {
                document.literal().ifPresent(values::addYaml);
            }
        }
        release.bodies("set")
                .forEach(set -> values.set(
                        set.literal("name").orElse(""), set.literal("value").orElse(Expression.Interpolated.UNKNOWN)));
        return values.toMap();
    }

    private static void collect(String path, Expression value, ImageValues values) {
        if (value instanceof Body object) {
            object.attributes()
                    .forEach(attribute -> collect(
                            path.isEmpty() ? attribute.name() : path + "." + attribute.name(),
                            attribute.value(),
                            values));
        } else {
            values.set(path, value.literal().orElse(Expression.Interpolated.UNKNOWN));
        }
    }
}
