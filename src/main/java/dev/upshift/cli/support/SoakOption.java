package dev.upshift.cli.support;

import dev.upshift.model.Durations;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.HealthSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flag that sets how long the applications are watched on new nodes. */
public final class SoakOption {
    @Option(
            names = "--soak",
            paramLabel = "DURATION",
            converter = SoakConverter.class,
            description =
                    "Watch the applications for this long after each node group, such as 10m. It overrides health.soak in the settings, and 0 switches soaks off.")
    private @Nullable Duration soak;

    /** Unlike other durations, a soak may be zero. */
    static final class SoakConverter implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            try {
                return Durations.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    /** Returns null if the flag was not given, so that the settings decide. */
    public @Nullable Duration read() {
        if (soak != null && soak.compareTo(HealthSettings.LONGEST_SOAK) > 0) {
            throw UpshiftException.usage(
                    "--soak must be at most " + Durations.format(HealthSettings.LONGEST_SOAK) + ".",
                    HealthSettings.INSTEAD_OF_A_LONG_SOAK);
        }
        return soak;
    }
}
