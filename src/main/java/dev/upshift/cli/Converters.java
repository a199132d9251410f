package dev.upshift.cli;

import static java.util.stream.Collectors.joining;

import dev.upshift.cli.setup.DemoCommand;
import dev.upshift.cli.setup.IamPolicyCommand;
import dev.upshift.cli.support.Deadline;
import dev.upshift.cli.support.FailOnOption.FailOn;
import dev.upshift.cli.support.Format;
import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Label;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import dev.upshift.sandbox.Scenario;
import dev.upshift.sandbox.spec.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses the values of flags. */
final class Converters {
    private Converters() {}

    static void register(CommandLine commandLine, Path workingDirectory) {
        commandLine
                .registerConverter(KubeVersion.class, clear(KubeVersion::parse))
                .registerConverter(Version.class, clear(Version::parse))
                .registerConverter(Duration.class, clear(Converters::positiveDuration))
                .registerConverter(LocalDate.class, clear(Converters::date))
                .registerConverter(Deadline.class, clear(Deadline::parse))
                .registerConverter(Label.class, clear(Label::parse))
                .registerConverter(CanarySize.class, clear(CanarySize::parse))
                .registerConverter(AmiType.class, AmiType::new)
                .registerConverter(StepId.class, clear(StepId::new))
                .registerConverter(StageId.class, clear(StageId::new))
                .registerConverter(Path.class, clear(text -> path(text, workingDirectory)))
                .registerConverter(Format.class, oneOf(Format.class))
                .registerConverter(IamPolicyCommand.Only.class, oneOf(IamPolicyCommand.Only.class))
                .registerConverter(CompletionCommand.Shell.class, oneOf(CompletionCommand.Shell.class))
                .registerConverter(FailOn.class, oneOf(FailOn.class))
                .registerConverter(Strategy.class, oneOf(Strategy.class))
                .registerConverter(Scenario.class, oneOf(Scenario.class))
                .registerConverter(DemoCommand.DemoScenario.class, oneOf(DemoCommand.DemoScenario.class))
                .registerConverter(Fault.class, oneOf(Fault.class));
    }

    /** Keeps the path as it was typed, unless the command runs in a folder other than the process's own. */
    private static Path path(String text, Path workingDirectory) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("the path is empty");
        }
        return workingDirectory.equals(Path.of("").toAbsolutePath()) ? Path.of(text) : workingDirectory.resolve(text);
    }

    private static Duration positiveDuration(String text) {
        Duration duration = Durations.parse(text);
        if (duration.isZero()) {
            throw new IllegalArgumentException("it must be longer than zero");
        }
        return duration;
    }

    private static LocalDate date(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("'" + text + "' is not a date such as 2027-01-31", e);
        }
    }

    private static <E extends Enum<E>> ITypeConverter<E> oneOf(Class<E> type) {
        return text -> Arrays.stream(type.getEnumConstants())
                .filter(constant -> Names.of(constant).equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                        + Arrays.stream(type.getEnumConstants()).map(Names::of).collect(joining(", "))));
    }

    /** Without this, picocli would put the exception's class into the message. */
    private static <T> ITypeConverter<T> clear(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }
}
