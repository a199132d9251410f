package dev.upshift.manifest;

import java.util.List;

/** The type of a file, as its name indicates. */
enum FileType {
    YAML(".yaml", ".yml"),
    JSON(".json"),
    /** A chart's helpers, and other tools' templates: most hold no object at all. */
    PARTIAL(".tpl", ".gotmpl", ".tmpl", ".j2"),
    ARCHIVE(".tgz", ".tar.gz", ".yaml.gz", ".yml.gz", ".json.gz"),
    OTHER;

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
}
