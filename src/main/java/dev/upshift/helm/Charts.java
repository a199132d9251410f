package dev.upshift.helm;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Chart;
import dev.upshift.process.Program;
import dev.upshift.process.ScratchFolder;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Fetches each chart once, so that its CRDs and its release come from the very same file. It does not contact a
 * cluster.
 */
final class Charts {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    /** The first Helm version that can label a revision. */
    private static final Version OLDEST_HELM = Version.parse("3.13");

    private static final int MOST_CHARACTERS = 64 << 20;

    private final String program;
    private final Supplier<ScratchFolder> scratch;
    private final Map<Chart, Path> files = new HashMap<>();
    private final Map<Chart, List<JsonNode>> crds = new HashMap<>();
    private @Nullable Version helm;
    private int pulls;

    Charts(String program, Supplier<ScratchFolder> scratch) {
        this.program = program;
        this.scratch = scratch;
    }

    Version helmVersion() {
        if (helm == null) {
            String said = run(Program.of(List.of(program, "version", "--template", "{{.Version}}")))
                    .text()
                    .strip();
            helm = Version.tryParse(said)
                    .filter(version -> version.isAtLeast(OLDEST_HELM))
                    .orElseThrow(() -> new UpshiftException(
                            Reason.NO_PROGRAM,
                            "The helm on the PATH is " + (said.isEmpty() ? "of an unknown version" : said)
                                    + ", and Upshift needs " + OLDEST_HELM + " or later.",
                            "Install a later Helm 3, or Helm 4."));
        }
        return helm;
    }

    Path fileOf(Chart chart) {
        helmVersion();
        return files.computeIfAbsent(chart, unused -> checked(chart, pull(chart)));
    }

    List<JsonNode> crdFiles(Chart chart) {
        return crds.computeIfAbsent(chart, unused -> crdsIn(chart, show(chart, "crds", fileOf(chart))));
    }

    List<JsonNode> rendered(Chart chart, ObjectNode values) {
        Program.Ended ended =
                run(Program.of(List.of(program, "template", fileOf(chart).toString(), "--values", "-"))
                        .reading(values.toString()));
        if (!ended.succeeded()) {
            throw unusable(chart, "does not render with your values. " + HelmErrors.of(ended, values));
        }
        return crdsIn(chart, ended.text());
    }

    /** Another version of the chart, if its repository has it. */
    Optional<Path> otherVersion(Chart chart, String version) {
        try {
            return Optional.of(pull(new Chart(chart.repository(), chart.name(), version, chart.appVersion())));
        } catch (UpshiftException e) {
            return Optional.empty();
        }
    }

    private Path pull(Chart chart) {
        if (chart.isInFolder()) {
            Path file = Path.of(chart.asArguments().get(0));
            if (!Files.isRegularFile(file)) {
                throw unusable(chart, "was not found: there is no file " + file + ".");
            }
            return file;
        }
        try {
            Path folder = Files.createDirectory(scratch.get().resolve("chart-" + pulls++));
            List<String> command = new ArrayList<>(List.of(program, "pull", "--destination", folder.toString()));
            command.addAll(chart.asArguments());
            Program.Ended ended = run(Program.of(command));
            try (Stream<Path> pulled = Files.list(folder)) {
                return pulled.findFirst()
                        .filter(file -> ended.succeeded())
                        .orElseThrow(() -> unusable(chart, "could not be downloaded. " + ended.complaint()));
            }
        } catch (IOException e) {
            throw unusable(chart, "cannot be saved: " + IoFailures.describe(e) + ".");
        }
    }

    private Path checked(Chart chart, Path file) {
        String installs = documents(chart, show(chart, "chart", file)).stream()
                .map(about -> about.path("appVersion").asString(""))
                .findFirst()
                .orElse("");
        if (Version.tryParse(installs).filter(chart.appVersion()::equals).isEmpty()) {
            throw unusable(
                    chart,
                    "installs " + (installs.isEmpty() ? "an unspecified version" : installs) + ", not "
                            + chart.appVersion() + ".");
        }
        return file;
    }

    private String show(Chart chart, String part, Path file) {
        Program.Ended ended = run(Program.of(List.of(program, "show", part, file.toString())));
        if (!ended.succeeded()) {
            throw unusable(chart, "cannot be read. " + ended.complaint());
        }
        return ended.text();
    }

    private static List<JsonNode> crdsIn(Chart chart, String yaml) {
        // Some releases of Helm put no marker between the files, each of which starts with its apiVersion.
        return documents(chart, parses(yaml) ? yaml : yaml.replaceAll("(?m)^apiVersion:", "---\napiVersion:")).stream()
                .filter(object -> object.path("kind").asString("").equals("CustomResourceDefinition"))
                .toList();
    }

    private static boolean parses(String yaml) {
        try {
            return !parse(yaml).isEmpty();
        } catch (YamlEngineException e) {
            return false;
        }
    }

    private static List<JsonNode> documents(Chart chart, String yaml) {
        try {
            return parse(yaml);
        } catch (YamlEngineException e) {
            throw unusable(chart, "contains YAML that cannot be read.");
        }
    }

    /** Duplicate keys are refused, since they show where two files have run together. */
    private static List<JsonNode> parse(String yaml) {
        return parse(yaml, false);
    }

    /** Helm accepts duplicate keys in a manifest, and takes the last. */
    static List<JsonNode> parseManifest(String yaml) {
        return parse(yaml, true);
    }

    private static List<JsonNode> parse(String yaml, boolean allowsDuplicateKeys) {
        List<JsonNode> found = new ArrayList<>();
        for (Object document : new Load(LoadSettings.builder()
                        .setCodePointLimit(MOST_CHARACTERS)
                        .setAllowDuplicateKeys(allowsDuplicateKeys)
                        .build())
                .loadAllFromString(yaml)) {
            if (document != null) {
                found.add(JsonMapper.shared().valueToTree(document));
            }
        }
        return found;
    }

    static Program.Ended run(Program program) {
        try {
            return program.run(TIMEOUT);
        } catch (Program.Missing e) {
            throw missing(e);
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.BAD_CHART,
                    "A Helm chart could not be fetched: " + e.getMessage() + ".",
                    "Check the network, or set a mirror in the 'charts' section of the settings.",
                    e);
        }
    }

    static UpshiftException missing(IOException cause) {
        return new UpshiftException(
                Reason.NO_PROGRAM,
                "The plan upgrades a Helm release, but " + cause.getMessage() + ".",
                "Install Helm 3 or 4.",
                cause);
    }

    private static UpshiftException unusable(Chart chart, String why) {
        return new UpshiftException(
                Reason.BAD_CHART,
                "The " + chart + " " + why,
                "Check the chart version, the network and Helm's registry logins. In the 'charts' section of the settings, you can set a mirror, a local folder or another chart version.");
    }
}
