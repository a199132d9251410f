package dev.upshift.manifest;

import java.util.List;

/** The type of a file, as its name indicates. */
enum FileType {
    /** Any file that is not read. Templates of documentation are named, or they would pass for {@link #PARTIAL}. */
    OTHER(".md.gotmpl", ".md.tmpl", ".md.tpl", ".md.j2"),
    YAML(".yaml", ".yml", "/Kustomization"),
    TERRAFORM(".tf", ".tofu", ".tf.json", ".tofu.json"),
    JSON(".json"),
    /** A chart's helpers, and other tools' templates: most hold no object at all. */
    PARTIAL(".tpl", ".gotmpl", ".tmpl", ".j2", ".tftpl"),
    ARCHIVE(".tgz", ".tar.gz", ".yaml.gz", ".yml.gz", ".json.gz");

    private final List<String> endings;

    FileType(String... endings) {
        this.endings = List.of(endings);
    }

    static FileType of(String name) {
        for (FileType type : values()) {
            for (String ending : type.endings) {
                if (name.regionMatches(true, name.length() - ending.length(), ending, 0, ending.length())) {
                    return type;
                }
            }
        }
        return OTHER;
    }

    /** Whether text from a file of this type has to be rendered first. Terraform's notation counts only in template files. */
    boolean isTemplate(String text) {
        return this != JSON
                && (Template.hasActions(text) || (this == PARTIAL && (text.contains("${") || text.contains("%{"))));
    }
}
