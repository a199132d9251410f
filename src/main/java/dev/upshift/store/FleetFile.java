package dev.upshift.store;

import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.aws.AwsNames;
import dev.upshift.model.fleet.Fleet;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a fleet file. Its paths are relative to it. */
public final class FleetFile {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,127}");
    private static final String NAME_DESCRIPTION = "at most 128 letters, digits, dots, hyphens and underscores";
    private static final List<String> OF_CLUSTERS = List.of("region", "profile", "roleArn", "kubeconfig", "context");

    private final Path folder;
    private final Set<String> waveNames = new HashSet<>();
    private final Set<Object> identities = new HashSet<>();
    private final Set<String> memberNames = new HashSet<>();

    private FleetFile(Path folder) {
        this.folder = folder;
    }

    public static Fleet read(Path file) {
        FleetFile reader = new FleetFile(file.toAbsolutePath().resolveSibling(""));
        YamlFields root = YamlFile.read(file, Reason.BAD_FILE).fields("waves", "formatVersion");
        root.optional("formatVersion").ifPresent(YamlValue::requireKnownFormat);
        return new Fleet(some(root.required("waves"), reader::wave));
    }

    private Fleet.Wave wave(YamlValue value) {
        YamlFields fields = value.fields("name", "soak", "clusters");
        String name = fields.required("name").matching(NAME, NAME_DESCRIPTION);
        if (!waveNames.add(name.toLowerCase(Locale.ROOT))) {
            throw fields.required("name").error("Two waves are named '" + name + "'.", "Rename one, or merge the two.");
        }
        return new Fleet.Wave(
                name,
                fields.optional("soak").map(YamlValue::duration).orElse(Duration.ZERO),
                some(fields.required("clusters"), this::member));
    }

    private Fleet.Member member(YamlValue value) {
        YamlFields fields =
                value.fields(Stream.concat(Stream.of("cluster", "sandbox", "name", "config"), OF_CLUSTERS.stream())
                        .toList());
        if (fields.optional("cluster").isPresent() == fields.optional("sandbox").isPresent()) {
            throw value.error(
                    value.name() + " must have exactly one of 'cluster' and 'sandbox'.",
                    "Write it like {cluster: shop, region: eu-west-1}.");
        }
        Target target = fields.optional("sandbox").isPresent() ? sandbox(fields) : cluster(fields);
        Fleet.Member member = new Fleet.Member(
                nameOf(fields, target),
                target,
                fields.optional("kubeconfig")
                        .map(this::path)
                        .map(Path::toString)
                        .orElse(null),
                fields.optional("context").map(YamlValue::text).orElse(null),
                fields.optional("config").map(this::path).map(Path::toString).orElse(null));
        if (!identities.add(identityOf(member))) {
            throw value.error(
                    "Duplicate cluster: "
                            + fields.optional("cluster")
                                    .orElseGet(() -> fields.required("sandbox"))
                                    .text() + " is listed twice.",
                    "Keep it in one wave.");
        }
        return member;
    }

    private Target sandbox(YamlFields fields) {
        OF_CLUSTERS.stream()
                .flatMap(key -> fields.optional(key).stream())
                .findFirst()
                .ifPresent(value -> {
                    throw value.error(value.name() + " does not apply to a sandbox.", "Remove it.");
                });
        return new Target.SandboxDir(path(fields.required("sandbox")).toString());
    }

    private static Target cluster(YamlFields fields) {
        return new Target.Eks(
                fields.required("cluster").matching(AwsNames.CLUSTER, "the name of an EKS cluster"),
                fields.required("region").matching(AwsNames.REGION, "a Region, such as eu-west-1"),
                fields.optional("profile").map(YamlValue::text).orElse(null),
                fields.optional("roleArn")
                        .map(arn -> arn.matching(AwsNames.ROLE, "the ARN of an IAM role"))
                        .orElse(null));
    }

    /**
     * Clusters with the same name in other Regions or accounts get a number. Case is ignored, because some file systems
     * ignore it.
     */
    private String nameOf(YamlFields fields, Target target) {
        Optional<YamlValue> given = fields.optional("name");
        String wanted = given.map(name -> name.matching(NAME, NAME_DESCRIPTION))
                .orElseGet(() -> target instanceof Target.Eks eks
                        ? eks.name()
                        : String.valueOf(path(fields.required("sandbox")).getFileName())
                                .replaceAll("^\\W|[^\\w.-]", "_"));
        String name = wanted;
        for (int number = 2; !memberNames.add(name.toLowerCase(Locale.ROOT)); number++) {
            if (given.isPresent()) {
                throw given.get().error("Two clusters are named '" + name + "'.", "Rename one.");
            }
            name = wanted + "." + number;
        }
        return name;
    }

    private static Object identityOf(Fleet.Member member) {
        if (member.target() instanceof Target.Eks eks) {
            return List.of(
                    eks.name(), eks.region(), member.scope().orElseThrow().account());
        }
        Path sandbox = Path.of(((Target.SandboxDir) member.target()).directory());
        try {
            return sandbox.toRealPath();
        } catch (IOException missing) {
            return sandbox;
        }
    }

    private Path path(YamlValue value) {
        return value.parsed(text -> folder.resolve(text).normalize());
    }

    private static <T> List<T> some(YamlValue value, Function<YamlValue, T> reader) {
        List<T> items = value.list(reader);
        if (items.isEmpty()) {
            throw value.error(value.name() + " is empty.", "List at least one.");
        }
        return items;
    }
}
