package dev.upshift.fix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each generated file is written twice from one pattern: with the old values, and as it must be afterwards. */
class FixPropertiesTest {
    private static final String FIX = "fix . --as-of 2026-12-30 --to 1.33";
    private static final int FILES = 40;
    /** {@code <old|new>} is a value that must change. Every other version is a decoy. */
    private static final Pattern VALUE = Pattern.compile("<([^<|]+)\\|([^>]+)>");

    private static final List<String> DOCUMENTS = List.of(
            Repository.application("k", "karpenter", "<1.1.1|1.9.2>").replace(" # reviewed", ""),
            Repository.application("k", "shop", "1.1.1"),
            Repository.helmRelease("ingress-nginx", "<4.9.1|4.13.0>"),
            Repository.helmRelease("karpenter", "\n        <1.1.1|1.9.2>"),
            Repository.object("<batch/v1beta1|batch/v1>", "CronJob", "{note: batch/v1beta1}"),
            "{note: \uD83D\uDE80\uD83D\uDE80, helmCharts: [{name: shop, version: 1.1.1}, {version: <1.1.1|1.9.2>, name: karpenter}]}\n",
            "releases:\n- chart: a/cert-manager\n  version: <v1.16.2|v1.17.0>\n  values: [{version: v1.16.2}]\n");
    private static final String TERRAFORM = """
   resource "helm_release" "k" {
     name    = "\uD83D\uDE80 1.1.1"
     version = "<1.1.1|1.9.2>"
     chart   = "karpenter"
   }
   """;
    private static final List<String> COMMENTS =
            List.of("", "", "", " # version: 1.1.1", "   # \u00e9\u4e16\uD83D\uDE80 batch/v1beta1", "  ");
    private static final List<String> SPELLINGS = List.of("%s", "'%s'", "\"%s\"", "&unused %s", "!!str %s", "  '%s'");

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void onlyTheIntendedValuesChangeAndASecondRunChangesNothing(long seed) throws IOException, InterruptedException {
        Random random = new Random(seed);
        Shell edited = new Shell(folder.resolve("edited"));
        Shell patched = new Shell(folder.resolve("patched"));
        Map<String, String> expected = new TreeMap<>();
        for (int index = 0; index < FILES; index++) {
            boolean terraform = random.nextInt(8) == 0;
            String name = pick(random, List.of("", "a b/", "a\"b/")) + index + (terraform ? ".tf" : ".yaml");
            String pattern = saved(random, terraform ? TERRAFORM : yaml(random));
            edited.write(name, VALUE.matcher(pattern).replaceAll("$1"));
            patched.write(name, edited.read(name));
            expected.put(name, VALUE.matcher(pattern).replaceAll("$2"));
        }

        String diff = edited.run(FIX + " --write").expect(0).out();
        gitApply(diff, folder.resolve("patched"));

        expected.forEach((name, text) -> assertThat(List.of(edited.read(name), patched.read(name)))
                .as(name)
                .containsOnly(text));
        assertThat(edited.run(FIX + " --exit-code").expect(0).out()).isEmpty();
    }

    private static String yaml(Random random) {
        return Stream.generate(() -> VALUE.matcher(pick(random, DOCUMENTS))
                        .replaceAll(pick(random, SPELLINGS).formatted("$0")))
                .limit(1 + random.nextInt(4))
                .collect(Collectors.joining(pick(random, List.of("---\n", "\n...\n---\n", "---\n---\n"))));
    }

    /** With comments, either kind of line end or both, and perhaps a byte order mark or no last line end. */
    private static String saved(Random random, String text) {
        List<String> ends = pick(random, List.of(List.of("\n"), List.of("\r\n"), List.of("\n", "\r\n")));
        String body = text.lines()
                .map(line -> line + pick(random, COMMENTS) + pick(random, ends))
                .collect(Collectors.joining());
        return (random.nextInt(4) == 0 ? "\uFEFF" : "") + (random.nextBoolean() ? body : body.stripTrailing());
    }

    private void gitApply(String diff, Path in) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("fix.diff"), diff);
        ProcessBuilder git = new ProcessBuilder("git", "apply", "--whitespace=nowarn", file.toString())
                .directory(in.toFile())
                .redirectErrorStream(true);
        git.environment()
                .putAll(Map.of(
                        "GIT_CEILING_DIRECTORIES",
                        folder.toString(),
                        "GIT_CONFIG_GLOBAL",
                        "/dev/null",
                        "GIT_CONFIG_NOSYSTEM",
                        "1"));
        Process process = git.start();
        assertThat(process.getInputStream()).isEmpty();
        assertThat(process.waitFor()).isZero();
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
