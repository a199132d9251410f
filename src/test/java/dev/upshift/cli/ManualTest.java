package dev.upshift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.Scenario;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Timings;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import dev.upshift.terraform.Plans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs what the manual shows, with a sandbox in the cluster's place. */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```$");
    private static final Pattern COMMAND =
            Pattern.compile("(?m)(?:^|\\| )(?:\\./)?upshift (?<words>[^#|>\\n]*)(?:> (?<into>\\S+))?");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Pattern PICTURED_LINE = Pattern.compile("<text [^>]*>(.*)</text>");

    @TempDir
    private Path folder;

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    static List<Path> pagesWithCommands() throws IOException {
        return pages().stream()
                .filter(page -> COMMAND.matcher(blocks(page, "sh")).find())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pagesWithCommands")
    void aPagesCommandsWorkInTheirOrder(Path page) throws IOException {
        Shell shell = prepareFor(page);

        for (Matcher command = COMMAND.matcher(blocks(page, "sh")); command.find(); ) {
            String words = asRunHere(command.group("words").strip(), shell);
            Shell.Ran ran = shell.run(words);

            assertThat(ran.exit())
                    .as("upshift %s%n%s%s", words, ran.err(), ran.out())
                    .isIn(exitsOf(words));
            if (command.group("into") != null) {
                shell.write(command.group("into"), ran.out());
            }
        }
    }

    private static List<Integer> exitsOf(String words) {
        if (words.contains("--fault")) {
            return List.of(3);
        }
        return words.contains("apply ") && words.contains("--yes") ? List.of(0, 5) : List.of(0);
    }

    private static String asRunHere(String words, Shell shell) {
        String here = words.replace("--cluster shop", "--sandbox shop")
                .replace("--role-arn ARN", "--role-arn arn:aws:iam::111122223333:role/upshift")
                .replace("'", "")
                .replaceAll(" +", " ");
        if (here.contains("DIGEST")) {
            here = here.replace(
                    "DIGEST",
                    Json.MAPPER.readTree(shell.read("plan.json")).path("digest").asString());
        }
        return here.matches("(apply|capacity probe) .*") && !here.contains("--yes") ? here + " --yes" : here;
    }

    /** What each page takes its reader to have. */
    private Shell prepareFor(Path page) throws IOException {
        Shell shell = new Shell(folder)
                .piping(Files.readString(Plans.file("a-clean-upgrade"))
                        .replace("\"prod\"", "\"shop\"")
                        .getBytes(UTF_8));
        Stream.of("charts", "manifests", "deploy")
                .forEach(name ->
                        shell.write(name + "/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"));
        String name = page.getFileName().toString();
        SandboxDirectory.create(folder.resolve("shop"), Sandbox.of(shopOf(name).timings(Timings.BRISK)));
        switch (name) {
            case "rehearsing.md", "fix.md" ->
                shell.run("plan upgrade --sandbox shop --to 1.33 --save plan.json")
                        .expect(0);
            case "rollback.md" -> upgrade(shell, "shop");
            case "fleets.md" -> {
                shell.write("fleet.yaml", blocks(page, "yaml").replaceFirst("\\{cluster: .*}", "{sandbox: shop}"));
                Stream.of("prod-a", "prod-b")
                        .forEach(box -> shell.run("sandbox create", box).expect(0));
            }
            case "releases.md" -> {
                Stream.of("staging", "prod")
                        .forEach(box -> shell.run("sandbox create", box).expect(0));
                upgrade(shell, "staging");
                shell.write("v1.yaml", blocks(page, "yaml"));
                shell.write("changelogs/grafana/CHANGELOG.md", "## 8.5.1\n- A fix.\n");
            }
            default -> {}
        }
        return shell;
    }

    private static ClusterSpec shopOf(String page) {
        return switch (page) {
            case "controllers.md" -> Scenario.CONTROLLERS.spec();
            case "moving.md" ->
                Scenario.BASIC
                        .spec()
                        .with(GroupSpec.named("old").amazonLinux2())
                        .with(GroupSpec.named("new").label("example.com/pool", "apps"))
                        .with(WorkloadSpec.deployment("ops", "pinned").onNodegroup("old"))
                        .fargateProfile("apps", "shop")
                        .with(WorkloadSpec.deployment("shop", "web"));
            default -> Scenario.BASIC.spec();
        };
    }

    private static void upgrade(Shell shell, String sandbox) {
        shell.run("plan upgrade --to 1.33 --save earlier.json --sandbox", sandbox)
                .expect(0);
        shell.run("apply earlier.json --yes").expect(0);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) {
        LINK.matcher(text(page)).results().forEach(link -> {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as("a link in %s", page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("the headings of %s", target).contains(link.group(2));
            }
        });
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(pages().stream().skip(1))
                .allSatisfy(page -> assertThat(text(Path.of("README.md"))).contains("(" + page + ")"));
    }

    @Test
    void thePictureShowsWhatItsCommandPrints() {
        List<String> pictured = PICTURED_LINE
                .matcher(text(Path.of("docs/report.svg")))
                .results()
                .map(line -> line.group(1).replaceAll("<[^>]+>", ""))
                .toList();
        Shell shell = new Shell(folder);
        shell.run("sandbox create shop --scenario demo").expect(0);

        String printed = shell.run(pictured.get(0).replace("$ upshift ", "") + " --as-of 2026-12-01")
                .expect(0)
                .out();

        assertThat(printed.lines().filter(line -> !line.isBlank()))
                .containsExactlyElementsOf(pictured.subList(1, pictured.size()));
    }

    private static List<String> anchors(Path page) {
        return text(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static String blocks(Path page, String language) {
        return BLOCK.matcher(text(page))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .collect(Collectors.joining());
    }

    private static String text(Path page) {
        try {
            return Files.readString(page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
