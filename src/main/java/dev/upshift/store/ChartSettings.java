package dev.upshift.store;

import dev.upshift.model.Version;
import dev.upshift.model.settings.Settings;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads the section {@code charts} of the settings. */
record ChartSettings(Path folder) {
    private static final Pattern REMOTE = Pattern.compile("(oci|https?)://[^/@\\s]+(/\\S*)?");
    private static final Pattern WORD = Pattern.compile("\\w[\\w.+-]*");

    Settings.ChartSource source(YamlValue value) {
        YamlFields fields = value.fields("repository", "chart", "versions");
        return new Settings.ChartSource(
                fields.optional("repository").map(this::repository).orElse(null),
                fields.optional("chart")
                        .map(name -> name.matching(WORD, "a chart's name"))
                        .orElse(null),
                fields.map(
                        "versions",
                        version -> version.parsed(Version::parse),
                        version -> version.matching(WORD, "a chart's version")));
    }

    /** No message repeats a URL, which may hold a password. */
    private String repository(YamlValue value) {
        String text = value.text().replaceFirst("(?<=[^/:])/+$", "");
        if (!text.contains("://")) {
            return value.parsed(unused -> folder.resolve(text).normalize().toString());
        }
        if (!REMOTE.matcher(text).matches()) {
            throw value.error(
                    value.name()
                            + " must be an oci or https URL with no user name or password, since it is copied into plans.",
                    "Log in with 'helm registry login', or name a folder of packaged charts.");
        }
        return text;
    }
}
