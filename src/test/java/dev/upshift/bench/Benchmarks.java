package dev.upshift.bench;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.manifest.Samples;
import dev.upshift.model.Target;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.process.ScratchFolder;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.ToolVersion;
import dev.upshift.terraform.Plans;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.ToolProvider;

/** The benchmarks that {@code bench/run} runs in Java. Each prints ratios to a baseline of the same run. */
public final class Benchmarks {
    interface Benchmark {
        void run(Path folder) throws IOException, InterruptedException;
    }

    private static final Map<String, Benchmark> ALL = Map.of(
            "startup",
            Benchmarks::startup,
            "status",
            new LiveStatus(),
            "scale",
            Benchmarks::scale,
            "rehearse",
            Benchmarks::rehearse,
            "guard",
            Benchmarks::guard,
            "live",
            new LiveCheck(),
            "modelled",
            new ModelledTime(),
            "canary",
            new BadAmi(),
            "fleet",
            new FleetRead());

    private Benchmarks() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try (ScratchFolder scratch = new ScratchFolder()) {
            requireNonNull(ALL.get(args[0]), "There is no benchmark " + args[0])
                    .run(Files.createDirectories(scratch.resolve("work")));
        }
    }

    static void say(String format, Object... figures) {
        System.out.println(String.format(Locale.ROOT, format, figures));
    }

    private static void startup(Path folder) throws IOException, InterruptedException {
        Path hello = Files.writeString(
                folder.resolve("Hello.java"),
                "class Hello { public static void main(String[] a) { System.out.println(1); } }");
        ToolProvider.getSystemJavaCompiler().run(null, null, null, hello.toString());
        Files.writeString(folder.resolve("one.yaml"), Samples.OLD_JOB);
        new Race(folder)
                .add(
                        List.of(
                                "tar",
                                "-xzf",
                                Path.of("target/upshift-" + ToolVersion.get() + ".tar.gz")
                                        .toAbsolutePath()
                                        .toString(),
                                "--strip-components=1"),
                        0)
                .once();
        Race race = new Race(folder).with(Map.of("XDG_CACHE_HOME", folder.toString()));
        Race.Runner bare = race.add(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-cp", ".", "Hello"), 0);
        Race.Runner help = race.add(List.of("bin/upshift", "--help"), 0);
        Race.Runner scan = race.add(List.of("bin/upshift", "scan", "one.yaml", "--to", "1.36"), 3);
        race.run(31);
        help.report("--help", bare, "a JVM that prints one line", 10);
        scan.report("scan of one file", bare, "a JVM that prints one line", 15);
    }

    private static void scale(Path folder) throws IOException, InterruptedException {
        for (int nodes : List.of(500, 5000)) {
            Snapshot snapshot = new Observer(BigCluster.of(nodes).ports(), new Target.SandboxDir("big"))
                    .wholeSnapshot(Catalog.bundled());
            Documents.write(folder.resolve(nodes + ".json"), DocumentKind.SNAPSHOT, snapshot);
        }
        for (String command : List.of("check", "plan upgrade")) {
            Race race = new Race(folder).with(Map.of("UPSHIFT_JAVA_OPTS", "-Xmx512m"));
            Race.Runner tenth = race.upshift(command + " --to 1.36 --snapshot 500.json", 0);
            Race.Runner whole = race.upshift(command + " --to 1.36 --snapshot 5000.json", 0);
            race.run(3);
            whole.report(command + " on 5,000 nodes, in a 512 MB heap", tenth, "a tenth of that");
        }
    }

    private static void rehearse(Path folder) throws IOException, InterruptedException {
        for (int nodes : List.of(50, 500)) {
            SandboxDirectory.create(folder.resolve("box-" + nodes), BigCluster.of(nodes));
            new Race(folder)
                    .upshift("plan upgrade --to 1.36 --sandbox box-" + nodes + " --save " + nodes + ".json", 0)
                    .once();
        }
        Race race = new Race(folder);
        Race.Runner tenth = race.upshift("rehearse 50.json", 0);
        Race.Runner whole = race.upshift("rehearse 500.json", 0);
        race.run(3);
        whole.report("rehearse of four minor versions on 500 nodes", tenth, "a tenth of that");
    }

    /** Every resource of the plan changes, which is the most that the guard has to keep. */
    private static void guard(Path folder) throws IOException, InterruptedException {
        Plans plan = Plans.upgrade().set("aws_security_group.admin", "actions", "['update']");
        String change = plan.resource("aws_security_group.admin").toString();
        String[] halves = plan.toString().split("(?<=\"resource_changes\":\\[)", 2);
        for (int megabytes : List.of(20, 200)) {
            try (Writer out = Files.newBufferedWriter(folder.resolve(megabytes + ".json"))) {
                out.write(halves[0]);
                for (int copy = 0; copy < megabytes * 1_000_000 / change.length(); copy++) {
                    out.write(change.replaceFirst("admin", "admin[" + copy + "]") + ",");
                }
                out.write(halves[1]);
            }
        }
        Race race = new Race(folder);
        Race.Runner tenth = race.upshift("terraform guard 20.json", 0);
        Race.Runner whole = race.upshift("terraform guard 200.json", 0);
        race.run(3);
        whole.report("terraform guard of 200 MB", tenth, "a tenth of that");
    }
}
