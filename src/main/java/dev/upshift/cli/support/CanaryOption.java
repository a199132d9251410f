package dev.upshift.cli.support;

import dev.upshift.model.settings.CanarySize;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flag that tries new nodes on a canary first. A command that has it also needs {@link SoakOption}. */
public final class CanaryOption {
    @Option(
            names = "--canary",
            paramLabel = "NODES",
            converter = CanaryConverter.class,
            description =
                    "Try each new node version on this many nodes first, such as 1, 10%% or 100%%, and undo it if the applications fail. It overrides the settings, and 0 switches canaries off.")
    private @Nullable CanarySize canary;

    static final class CanaryConverter implements ITypeConverter<CanarySize> {
        @Override
        public CanarySize convert(String text) {
            try {
                return CanarySize.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    /** Returns null if the flag was not given, so that the settings decide. */
    public @Nullable CanarySize read() {
        return canary;
    }
}
