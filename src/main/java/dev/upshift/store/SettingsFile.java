package dev.upshift.store;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Settings;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads {@code upshift.yaml}, which {@code docs/settings.md} describes. */
public final class SettingsFile {
    public static final String NAME = "upshift.yaml";

    private static final List<String> NEAR_MISSES =
            List.of("upshift.yml", "upshift.YAML", "Upshift.yaml", "upshift.yaml.txt");

    private SettingsFile() {}

    /** The explicit file, or else {@value #NAME} in the working directory, or else the defaults. */
    public static Settings load(@Nullable Path explicit, Path workingDirectory) {
        Path file = workingDirectory.resolve(explicit == null ? Path.of(NAME) : explicit);
        if (explicit != null || Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return new YamlRecords(file.toAbsolutePath().resolveSibling(""))
                    .read(YamlFile.read(file, Reason.BAD_SETTINGS), Settings.class);
        }
        for (String nearMiss : NEAR_MISSES) {
            Path misnamed = workingDirectory.resolve(nearMiss);
            if (Files.exists(misnamed)) {
                throw new UpshiftException(
                        Reason.BAD_SETTINGS,
                        misnamed + " looks like settings, but only " + NAME
                                + " is read, so they would not take effect.",
                        "Rename it to " + NAME + ", or name it with --config.");
            }
        }
        return Settings.DEFAULTS;
    }
}
