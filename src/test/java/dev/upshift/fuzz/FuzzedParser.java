package dev.upshift.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.components.PinFindings;
import dev.upshift.check.rules.FileFindings;
import dev.upshift.check.terraform.Allowances;
import dev.upshift.check.terraform.Guard;
import dev.upshift.manifest.Input;
import dev.upshift.manifest.Samples;
import dev.upshift.manifest.Scan;
import dev.upshift.model.Digests;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Image;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.process.ScratchFolder;
import dev.upshift.release.Comparison;
import dev.upshift.release.ReleaseFile;
import dev.upshift.report.ReleaseReports;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanText;
import dev.upshift.store.CanonicalJson;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.FleetFile;
import dev.upshift.store.Json;
import dev.upshift.store.SettingsFile;
import dev.upshift.terraform.PlanReader;
import dev.upshift.terraform.TerraformAdapter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Every parser that is ours. Whatever the bytes, each must answer or refuse in its own words: anything else that it throws is a fault. */
enum FuzzedParser {
    MANIFESTS(bytes -> scan("input.yaml", bytes)),
    TEMPLATES(bytes -> scan("templates/input.yaml", bytes)),
    TERRAFORM_FILES(bytes -> List.of("main.tf", "main.tf.json").forEach(name -> scan(name, bytes))),
    /** The bytes are the release's JSON, since no fuzzer would find its way through gzip and base64. */
    HELM_RECORDS(
            bytes -> scan("input.yaml", Samples.helmSecret(bytes).toString().getBytes(UTF_8))),
    TERRAFORM_PLANS(bytes -> Guard.of(
            new PlanReader("plan").plan(new ByteArrayInputStream(bytes)),
            new Allowances("prod", false, List.of("a"), List.of(), List.of()),
            Catalog.bundled(),
            null)),
    TERRAFORM_VARIABLES(FuzzedParser::variables),
    CHANGELOGS(FuzzedParser::changelog),
    VERSIONS(FuzzedParser::versions),
    PROMETHEUS_ANSWERS(RunInputs::prometheusAnswer),
    HEALTH_BASELINES(RunInputs::healthBaseline),
    LEASES(RunInputs::lease),
    WINDOWS(RunInputs::window),
    CANARY_SIZES(RunInputs::canarySize),
    AMI_RELEASES(RunInputs::amiRelease),
    SETTINGS(bytes -> SettingsFile.load(file("upshift.yaml", bytes), Path.of(""))),
    FLEETS(bytes -> FleetFile.read(file("fleet.yaml", bytes))),
    RELEASES(bytes -> compare(ReleaseFile.read(file("release.yaml", bytes)), null)),
    SNAPSHOTS(bytes -> Documents.read(file("snapshot.json", bytes), DocumentKind.SNAPSHOT, Snapshot.class)),
    PLANS(bytes -> Json.objectIn(new String(bytes, UTF_8)).ifPresent(FuzzedParser::plan));

    private static final ScratchFolder FOLDER = new ScratchFolder();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(FOLDER::close));
    }

    private interface Reading {
        void read(byte[] bytes) throws IOException;
    }

    private final Reading reading;

    FuzzedParser(Reading reading) {
        this.reading = reading;
    }

    /** Its seeds, and each input that once crashed it. */
    Path corpus() {
        return Path.of("src/test/resources/fuzz", Names.of(this));
    }

    /** @return whether the input was accepted */
    boolean feed(byte[] bytes) throws IOException {
        try {
            reading.read(bytes);
            return true;
        } catch (UpshiftException refusal) {
            return false;
        }
    }

    private static void scan(String name, byte[] bytes) {
        KubeVersion target = KubeVersion.parse("1.36");
        Scan scan = Scan.of(List.of(Input.of(name, new ByteArrayInputStream(bytes))), Catalog.bundled(), target);
        PinFindings pins = new PinFindings(target, Catalog.bundled(), Settings.DEFAULTS, LocalDate.EPOCH);
        FileFindings.of(scan.inventory(), pins.of(scan.pins().versions()), target, Catalog.bundled());
    }

    private static void variables(byte[] bytes) {
        TerraformSettings root = new TerraformSettings(
                "",
                null,
                null,
                List.of(),
                file("a.tfvars", bytes).toString(),
                TerraformSettings.Variables.NONE,
                List.of());
        try (TerraformAdapter terraform = new TerraformAdapter()) {
            Map<String, String> expected = new HashMap<>(terraform.keptValues(root));
            expected.put("v", "1.33");
            terraform.keepValues(root, Map.of("v", "1.33"));
            assertThat(terraform.keptValues(root)).isEqualTo(expected);
        }
    }

    private static void changelog(byte[] bytes) {
        file("web/CHANGELOG.md", bytes);
        String html = compare(
                new Release(null, List.of(new Release.Entry(Part.APP, "web", new ReleaseVersion("9.0.0"))), List.of()),
                FOLDER.resolve(""));
        assertThat(html).doesNotContain("<script", "<img", "href=\"javascript:");
    }

    private static String compare(Release to, @Nullable Path changelogs) {
        Release from = new Release(
                null,
                List.of(
                        new Release.Entry(Part.APP, "web", new ReleaseVersion("1.0.0")),
                        new Release.Entry(Part.KUBERNETES, "kubernetes", new ReleaseVersion("1.30"))),
                List.of());
        return ReleaseReports.html(Comparison.of(
                new Comparison.Side("a", from, List.of()),
                new Comparison.Side("b", to, List.of()),
                Catalog.bundled(),
                changelogs));
    }

    private static void versions(byte[] bytes) {
        List<ReleaseVersion> tags = new String(bytes, UTF_8)
                .lines()
                .limit(3)
                .map(ReleaseVersion::new)
                .toList();
        for (ReleaseVersion one : tags) {
            KubeVersion.tryParse(one.text())
                    .ifPresent(version ->
                            assertThat(KubeVersion.parse(version.toString())).isEqualTo(version));
            Version.tryParse(one.text())
                    .ifPresent(version -> assertThat(version.precedes(version)).isFalse());
            new Image(one.text()).version();
            tags.forEach(other -> tags.forEach(
                    third -> assertThat(one.isBefore(other) && other.isBefore(third) && !one.isBefore(third))
                            .isFalse()));
        }
    }

    /** With its digest made to fit, or nothing would get past that. */
    private static void plan(ObjectNode document) {
        document.put("digest", Digests.sha256(CanonicalJson.of(document.without("digest"))));
        SavedPlan saved = PlanFile.read(file("plan.json", document.toString().getBytes(UTF_8)));
        PlanValidator.requireValid(saved.plan());
        PlanText.full(saved, Detail.BRIEF, TextStyle.PLAIN);
    }

    private static Path file(String name, byte[] bytes) {
        try {
            Path file = FOLDER.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
