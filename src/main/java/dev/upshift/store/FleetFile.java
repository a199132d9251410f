package dev.upshift.store;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.aws.AwsNames;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.settings.Key;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a fleet file. Its paths are relative to it. */
public final class FleetFile {
    private static final String NAME = "[A-Za-z0-9][\\w.-]{0,127}";
    private static final String NAME_DESCRIPTION = "at most 128 ASCII letters, digits, dots, hyphens and underscores";

    private final YamlRecords records;
    private final Set<String> waveNames = new HashSet<>();
    private final Set<Object> identities = new HashSet<>();
    private final Set<String> memberNames = new HashSet<>();

    /** One cluster or sandbox of a wave, as it is written. */
    @Key.ExactlyOne(
            of = {"cluster", "sandbox"},
            fix = "Write it like {cluster: shop, region: eu-west-1}.")
    record Entry(
            @Key.Matches(regex = AwsNames.CLUSTER_FORM, expected = "the name of an EKS cluster") @Nullable
            String cluster,

            @Key.Location @Nullable String sandbox,

            @Key.Matches(regex = NAME, expected = NAME_DESCRIPTION) @Nullable
            String name,

            @Key.Location @Nullable String config,

            @Key.Matches(regex = AwsNames.REGION_FORM, expected = "a Region, such as eu-west-1") @Nullable
            String region,

            @Nullable String profile,

            @Key.Matches(regex = AwsNames.ROLE_FORM, expected = "the ARN of an IAM role") @Nullable
            String roleArn,

            @Key.Location @Nullable String kubeconfig,
            @Nullable String context) {
        Entry {
            if (cluster != null && region == null) {
                throw new Key.Invalid("region", "is required for a cluster", "Add it, such as region: eu-west-1.");
            }
        }

        Target target() {
            return sandbox != null
                    ? new Target.SandboxDir(sandbox)
                    : new Target.Eks(requireNonNull(cluster), requireNonNull(region), profile, roleArn);
        }

        String defaultName() {
            return sandbox == null
                    ? requireNonNull(cluster)
                    : String.valueOf(Path.of(sandbox).getFileName()).replaceAll("^\\W|[^\\w.-]", "_");
        }
    }

    private FleetFile(Path folder) {
        records = new YamlRecords(folder);
    }

    public static Fleet read(Path file) {
        FleetFile reader = new FleetFile(file.toAbsolutePath().resolveSibling(""));
        YamlFields root = YamlFile.read(file, Reason.BAD_FILE).fields("waves", "formatVersion");
        root.optional("formatVersion").ifPresent(YamlValue::requireKnownFormat);
        return new Fleet(some(root.required("waves"), reader::wave));
    }

    private Fleet.Wave wave(YamlValue value) {
        YamlFields fields = value.fields("name", "soak", "clusters");
        String name = fields.required("name").matching(Pattern.compile(NAME), NAME_DESCRIPTION);
        if (!waveNames.add(name.toLowerCase(Locale.ROOT))) {
            throw fields.required("name").error("Two waves are named '" + name + "'.", "Rename one, or merge the two.");
        }
        return new Fleet.Wave(
                name,
                fields.optional("soak").map(YamlValue::duration).orElse(Duration.ZERO),
                some(fields.required("clusters"), this::member));
    }

    private Fleet.Member member(YamlValue value) {
        Entry entry = records.read(value, Entry.class);
        YamlFields fields = value.someFields();
        if (entry.sandbox() != null) {
            for (String key : List.of("region", "profile", "roleArn", "kubeconfig", "context")) {
                fields.optional(key).ifPresent(extra -> {
                    throw extra.error(extra.name() + " does not apply to a sandbox.", "Remove it.");
                });
            }
        }
        Fleet.Member member = new Fleet.Member(
                nameOf(entry, fields), entry.target(), entry.kubeconfig(), entry.context(), entry.config());
        if (!identities.add(identityOf(member))) {
            String written = fields.required(entry.sandbox() == null ? "cluster" : "sandbox")
                    .text();
            throw value.error("Duplicate cluster: " + written + " is listed twice.", "Keep it in one wave.");
        }
        return member;
    }

    /**
     * Clusters with the same name in other Regions or accounts get a number. Case is ignored, because some file systems
     * ignore it.
     */
    private String nameOf(Entry entry, YamlFields fields) {
        String name = entry.name() == null ? entry.defaultName() : entry.name();
        for (int number = 2; !memberNames.add(name.toLowerCase(Locale.ROOT)); number++) {
            if (entry.name() != null) {
                throw fields.required("name").error("Two clusters are named '" + name + "'.", "Rename one.");
            }
            name = entry.defaultName() + "." + number;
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

    private static <T> List<T> some(YamlValue value, Function<YamlValue, T> reader) {
        List<T> items = value.list(reader);
        if (items.isEmpty()) {
            throw value.error(value.name() + " is empty.", "List at least one.");
        }
        return items;
    }
}
