package dev.upshift.store;

import dev.upshift.model.settings.TerraformSettings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings' section {@code terraform}. */
final class TerraformSection {
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][\\w-]*");
    private static final Pattern VARIABLE_FILE = Pattern.compile(".*\\.tfvars(\\.json)?");

    private TerraformSection() {}

    /** @param home the folder of the settings file */
    static TerraformSettings read(YamlValue section, Path home) {
        YamlFields fields =
                section.fields("folder", "program", "workspace", "varFiles", "valuesFile", "variables", "mayChange");
        Path folder = path(fields.required("folder"), home);
        TerraformSettings.Variables variables =
                fields.optional("variables").map(TerraformSection::variables).orElse(TerraformSettings.Variables.NONE);
        Optional<YamlValue> valuesFile = variables.equals(TerraformSettings.Variables.NONE)
                ? fields.optional("valuesFile")
                : Optional.of(fields.required("valuesFile"));
        valuesFile.ifPresent(file -> file.matching(VARIABLE_FILE, "a .tfvars or .tfvars.json file"));
        return new TerraformSettings(
                folder.toString(),
                fields.optional("program")
                        .map(program -> program.text().contains("/")
                                ? path(program, home).toString()
                                : program.text())
                        .orElse(null),
                fields.optional("workspace").map(YamlValue::text).orElse(null),
                fields.list("varFiles", file -> path(file, folder).toString()),
                valuesFile.map(file -> path(file, folder).toString()).orElse(null),
                variables,
                fields.list("mayChange", YamlValue::text));
    }

    private static TerraformSettings.Variables variables(YamlValue value) {
        YamlFields fields = value.fields("cluster", "nodegroups", "addons");
        return new TerraformSettings.Variables(
                variable(fields, "cluster"),
                fields.map("nodegroups", YamlValue::text, TerraformSection::group),
                fields.map("addons", YamlValue::text, TerraformSection::variable));
    }

    private static TerraformSettings.Group group(YamlValue value) {
        if (!value.isMapping()) {
            return new TerraformSettings.Group(variable(value), null, null, null, null, null);
        }
        YamlFields fields =
                value.fields("version", "releaseVersion", "launchTemplateVersion", "minSize", "maxSize", "desiredSize");
        return new TerraformSettings.Group(
                variable(fields, "version"),
                variable(fields, "releaseVersion"),
                variable(fields, "launchTemplateVersion"),
                variable(fields, "minSize"),
                variable(fields, "maxSize"),
                variable(fields, "desiredSize"));
    }

    private static @Nullable String variable(YamlFields fields, String key) {
        return fields.optional(key).map(TerraformSection::variable).orElse(null);
    }

    private static String variable(YamlValue value) {
        return value.matching(VARIABLE, "the bare name of a variable, such as cluster_version");
    }

    private static Path path(YamlValue value, Path base) {
        return value.parsed(text -> base.resolve(text).normalize());
    }
}
