package dev.upshift.store;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Owner;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Image;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.ObjectPattern;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Timeout;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code upshift.yaml}, which {@code docs/settings.md} describes. */
public final class SettingsFile {
    public static final String NAME = "upshift.yaml";

    private static final List<String> NEAR_MISSES =
            List.of("upshift.yml", "upshift.YAML", "Upshift.yaml", "upshift.yaml.txt");

    /** The most that EKS takes for a node group's maxUnavailable. */
    private static final int MAX_UNAVAILABLE = 100;

    private static final int MAX_LIMIT = 100;
    private static final int MAX_PORT = 65_535;
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");
    private static final String ID_DESCRIPTION = "at most 63 letters, digits, dots, hyphens and underscores";
    private static final Pattern AMI = Pattern.compile("ami-[0-9a-z]+");

    private static final Pattern IMAGE = Pattern.compile("[\\w][\\w.:/@-]*");

    private SettingsFile() {}

    /** The explicit file, or else {@value #NAME} in the working directory, or else the defaults. */
    public static Settings load(@Nullable Path explicit, Path workingDirectory) {
        Path file = workingDirectory.resolve(explicit == null ? Path.of(NAME) : explicit);
        if (explicit != null || Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return settings(
                    YamlFile.read(file, Reason.BAD_SETTINGS),
                    file.toAbsolutePath().resolveSibling(""));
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

    /** Paths in the settings start from the folder that they are in. */
    private static Settings settings(YamlValue root, Path folder) {
        YamlFields fields = root.fields(
                "addons",
                "nodegroups",
                "owners",
                "limits",
                "timeouts",
                "healthUrls",
                "hooks",
                "ignores",
                "canary",
                "scalingGroups",
                "charts",
                "components",
                "terraform");
        Set<String> hookNames = new HashSet<>();
        return new Settings(
                fields.optional("addons").map(SettingsFile::addons).orElse(Settings.DEFAULTS.addons()),
                fields.map("nodegroups", YamlValue::text, SettingsFile::group),
                fields.list("owners", SettingsFile::ownership),
                new RunSettings(
                        byConstant(fields, "limits", Limit.class, limit -> limit.integer(1, MAX_LIMIT)),
                        byConstant(fields, "timeouts", Timeout.class, YamlValue::duration),
                        fields.list("healthUrls", SettingsFile::healthUrl),
                        fields.list("hooks", hook -> hook(hook, hookNames)),
                        fields.list("ignores", SettingsFile::ignore),
                        fields.optional("terraform")
                                .map(section -> TerraformSection.read(section, folder))
                                .orElse(null)),
                moves(fields),
                fields.map("charts", YamlValue::text, new ChartSettings(folder)::source),
                fields.map("components", YamlValue::text, mode -> mode.oneOf(Settings.ComponentMode.class)));
    }

    private static Settings.Moves moves(YamlFields root) {
        Optional<YamlFields> canary = root.optional("canary").map(value -> value.fields("image", "dnsImage"));
        Function<String, Optional<Image>> image = key -> canary.flatMap(fields -> fields.optional(key))
                .map(value -> new Image(value.matching(IMAGE, "an image, such as registry.example.com/pause:3.9")));
        return new Settings.Moves(
                image.apply("image").orElse(Settings.Moves.DEFAULTS.canaryImage()),
                image.apply("dnsImage").orElse(Settings.Moves.DEFAULTS.dnsImage()),
                root.map(
                        "scalingGroups",
                        YamlValue::text,
                        group -> group.fields("launchTemplateVersions")
                                .map("launchTemplateVersions", version -> version.parsed(KubeVersion::parse), number ->
                                        (long) number.integer(1, Integer.MAX_VALUE))));
    }

    private static Settings.Addons addons(YamlValue value) {
        YamlFields fields = value.fields("builds", "pins");
        return new Settings.Addons(
                fields.optional("builds")
                        .map(builds -> builds.oneOf(Settings.Builds.class))
                        .orElse(Settings.DEFAULTS.addons().builds()),
                fields.map("pins", YamlValue::text, pin -> pin.parsed(Version::parse)));
    }

    private static Settings.Group group(YamlValue value) {
        YamlFields fields = value.fields("maxUnavailable", "images");
        return new Settings.Group(
                fields.optional("maxUnavailable")
                        .map(count -> count.integer(1, MAX_UNAVAILABLE))
                        .orElse(null),
                fields.map("images", version -> version.parsed(KubeVersion::parse), SettingsFile::image));
    }

    private static Settings.ImageChoice image(YamlValue value) {
        YamlFields fields = value.fields("ami", "launchTemplateVersion");
        Optional<String> ami =
                fields.optional("ami").map(id -> id.matching(AMI, "an AMI ID, such as ami-0123456789abcdef0"));
        Optional<Long> template =
                fields.optional("launchTemplateVersion").map(version -> (long) version.integer(1, Integer.MAX_VALUE));
        if (ami.isPresent() == template.isPresent()) {
            throw value.error(
                    value.name() + " must have exactly one of 'ami' and 'launchTemplateVersion'.",
                    "Name the AMI, or a launch template version that uses it.");
        }
        return new Settings.ImageChoice(template.orElse(null), ami.orElse(null));
    }

    private static Settings.Ownership ownership(YamlValue value) {
        YamlFields fields = value.fields("object", "owner");
        return new Settings.Ownership(
                fields.required("object").parsed(ObjectPattern::new),
                fields.required("owner").oneOf(Owner.class));
    }

    /** A section with an optional key for each of an enum's constants. */
    private static <E extends Enum<E>, V> Map<E, V> byConstant(
            YamlFields parent, String section, Class<E> type, Function<YamlValue, V> reader) {
        List<E> constants = List.of(type.getEnumConstants());
        Map<E, V> values = new EnumMap<>(type);
        parent.optional(section).ifPresent(value -> {
            YamlFields fields =
                    value.fields(constants.stream().map(SettingsFile::keyOf).toList());
            for (E constant : constants) {
                fields.optional(keyOf(constant)).map(reader).ifPresent(read -> values.put(constant, read));
            }
        });
        return Collections.unmodifiableMap(values);
    }

    /** The key of a limit or a timeout, such as {@code autoMode}. */
    public static String keyOf(Enum<?> constant) {
        return Pattern.compile("-(.)")
                .matcher(Names.of(constant))
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    private static HealthUrl healthUrl(YamlValue value) {
        if (!value.isMapping()) {
            return new HealthUrl(url(value), null);
        }
        YamlFields fields = value.fields("url", "status");
        return new HealthUrl(
                url(fields.required("url")),
                fields.optional("status").map(code -> code.integer(100, 599)).orElse(null));
    }

    /** No message repeats the URL, which may hold a password. */
    private static URI url(YamlValue value) {
        String example = "Write it like https://shop.example.com/healthz.";
        URI url;
        try {
            url = new URI(value.text());
        } catch (URISyntaxException e) {
            throw value.error(value.name() + " is not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + ".", example);
        }
        if (url.getRawAuthority() != null && url.getRawAuthority().contains("@")) {
            throw value.error(
                    value.name() + " contains a user name or password, which would be copied into every plan.",
                    "Use a URL that needs none, or a hook that reads them from its environment.");
        }
        boolean web = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!web || url.getHost() == null || url.getPort() > MAX_PORT) {
            throw value.error(value.name() + " must be an http or https URL with a valid host and port.", example);
        }
        return url;
    }

    private static Hook hook(YamlValue value, Set<String> takenNames) {
        YamlFields fields = value.fields("name", "when", "command", "timeout");
        String name = fields.required("name").matching(ID, ID_DESCRIPTION);
        if (!takenNames.add(name)) {
            throw fields.required("name")
                    .error("Two hooks are named '" + name + "'.", "Rename one: the name identifies a hook's steps.");
        }
        return new Hook(
                name,
                fields.required("when").oneOf(Hook.Moment.class),
                command(fields.required("command")),
                fields.optional("timeout").map(SettingsFile::hookTimeout).orElse(Hook.DEFAULT_TIMEOUT));
    }

    private static List<String> command(YamlValue value) {
        List<String> words = value.isList() ? value.list(YamlValue::rawText) : List.of();
        if (words.isEmpty() || words.get(0).isBlank()) {
            throw value.error(
                    value.name()
                            + " must be a list of a program and its arguments, because hooks are run without a shell.",
                    "Write it like [./smoke-test, --quick], or like [sh, -c, \"one | two\"] for a shell.");
        }
        return words;
    }

    private static Duration hookTimeout(YamlValue value) {
        Duration timeout = value.duration();
        if (timeout.isZero()) {
            throw value.error(
                    value.name() + " is zero, so the hook could never pass.", "Set a longer timeout, such as 5m.");
        }
        return timeout;
    }

    private static Ignore ignore(YamlValue value) {
        YamlFields fields = value.fields("rule", "object", "reason", "expires");
        return new Ignore(
                fields.required("rule").matching(ID, "a single rule ID, as shown in findings"),
                fields.optional("object")
                        .map(object -> object.parsed(ObjectPattern::new))
                        .orElse(null),
                fields.required("reason").text(),
                fields.required("expires").date());
    }
}
