package dev.upshift.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.ApplyService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.RestoreCommand;
import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Availability;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.proof.canary.UndoScene;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.release.ReleaseFile;
import dev.upshift.run.ClusterStatus;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.StageBaseline;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.step.api.Backup;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.FleetFile;
import dev.upshift.store.Json;
import dev.upshift.store.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a release has stored must open whole in every later one. The samples are never written again. */
class StoredFormatsTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats/v1");

    @TempDir
    private Path folder;

    static Stream<Arguments> documents() {
        return Stream.of(
                Arguments.of("snapshot.json", DocumentKind.SNAPSHOT, Snapshot.class),
                Arguments.of("backup.json", DocumentKind.BACKUP, Backup.class),
                Arguments.of("sandbox.json", DocumentKind.SANDBOX, Sandbox.State.class),
                Arguments.of("campaign.json", DocumentKind.CAMPAIGN, Campaign.class),
                Arguments.of("soak.json", DocumentKind.SOAK, CampaignFolder.Soak.class));
    }

    @ParameterizedTest
    @MethodSource("documents")
    void aDocumentLosesNothing(String name, DocumentKind kind, Class<?> type) throws IOException {
        String stored = Files.readString(SAMPLES.resolve(name));

        assertThat(Schemas.violations(stored)).isEmpty();
        assertKeeps(stored, Documents.format(kind, Documents.read(SAMPLES.resolve(name), kind, type)));
    }

    @Test
    void aJournalLosesNothing() throws IOException {
        assertThat(Files.readAllLines(SAMPLES.resolve("journal.jsonl")))
                .isNotEmpty()
                .allSatisfy(line -> {
                    assertThat(Schemas.violations(line)).isEmpty();
                    assertKeeps(
                            line, Documents.format(DocumentKind.EVENT, Json.MAPPER.readValue(line, RunEvent.class)));
                });
    }

    @Test
    void aPlanLosesNothingAndItsSettingsFileStillSaysTheSame() throws IOException {
        SavedPlan saved = PlanFile.read(SAMPLES.resolve("plan.json"));

        assertKeeps(Files.readString(SAMPLES.resolve("plan.json")), PlanFile.format(saved));
        assertThat(SettingsFile.load(null, SAMPLES).run())
                .isEqualTo(saved.plan().settings());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plan-controllers.json",
                "plan-leave-fargate.json",
                "plan-replace-nodegroup.json",
                "canary-undo/plan.json"
            })
    void aPlanOfAnyKindLosesNothingAndIsStillValid(String name) throws IOException {
        SavedPlan saved = PlanFile.read(SAMPLES.resolve(name));

        assertKeeps(Files.readString(SAMPLES.resolve(name)), PlanFile.format(saved));
        PlanValidator.requireValid(saved.plan());
    }

    @Test
    void aReleaseFileLosesNothing() {
        assertThat(ReleaseFile.read(SAMPLES.resolve("release.yaml")).entries())
                .extracting(entry -> entry.name() + " " + entry.version().text())
                .containsExactlyInAnyOrder(
                        "kubernetes 1.34",
                        "AL2023_x86_64_STANDARD 1.34.4-20261026",
                        "coredns v1.12.3-eksbuild.1",
                        "kube-proxy v1.34.0-eksbuild.2",
                        "vpc-cni v1.20.4-eksbuild.2",
                        "aws-load-balancer-controller 2.8.3",
                        "karpenter 1.9.2",
                        "grafana 8.5.1");
    }

    @Test
    void aFleetFileLosesNothing() {
        Fleet fleet = FleetFile.read(SAMPLES.resolve("fleet.yaml"));

        assertThat(fleet.waves()).extracting(Fleet.Wave::soak).containsExactly(Duration.ofHours(24), Duration.ZERO);
        assertThat(fleet.members()).extracting(Fleet.Member::name).containsExactly("first", "prod-a");
        assertThat(fleet.members().get(0).scope())
                .contains(new Fleet.Scope("eu-west-1", "ops", "arn:aws:iam::111122223333:role/upshift"));
    }

    @Test
    void aHealthBaselineAndTheLeaseThatNamesItLoseNothing() throws IOException {
        String lease = Files.readString(SAMPLES.resolve("health-baseline/lease.json"));
        String secret = Files.readString(SAMPLES.resolve("health-baseline/secret.json"));
        LeaseNote note = LeaseNote.parse(lease);
        StageBaseline.Stored stored = Json.MAPPER.readValue(secret, StageBaseline.Stored.class);

        assertKeeps(lease, Json.MAPPER.writeValueAsString(note));
        assertKeeps(secret, Json.MAPPER.writeValueAsString(stored));
        assertThat(note.baseline().orElseThrow().secret()).startsWith("upshift-health-");
        ObjectRef partial = ObjectRef.of("Deployment", "shop", "partial");
        assertThat(stored.baseline().isDegraded(new Availability(partial, 3, 4, 0)))
                .isFalse();
        assertThat(stored.baseline().isDegraded(new Availability(partial, 2, 4, 0)))
                .isTrue();
    }

    /** The sandbox was stopped in the middle of a roll, with a bracket open in its Lease's note. */
    @Test
    void aPausedPlanGoesOnToItsEnd() throws IOException {
        Files.copy(SAMPLES.resolve("sandbox.json"), folder.resolve("sandbox.json"));
        SavedPlan saved = PlanFile.read(SAMPLES.resolve("plan.json"));
        CommandContext context = new CommandContext(Catalog.bundled(), Settings.DEFAULTS, null);
        Target target = new Target.SandboxDir(folder.toString());
        RunOptions options = RunOptions.of(RunOptions.Extent.ALL_STAGES, "later release");

        try (Connection connection = Connection.to(target, Connection.KubeRoute.DIRECT, Connection.Intent.CHANGE);
                ApplyService applying =
                        new ApplyService(context, saved, folder.resolve("plan.json"), connection, options)) {
            assertThat(ClusterStatus.of(
                                    connection.observer().present(),
                                    connection.ports(),
                                    RestoreCommand.of(connection.target()))
                            .openBrackets())
                    .hasSize(1);

            assertThat(applying.apply(event -> {}, () -> false).kind()).isEqualTo(Outcome.Kind.FINISHED);
            assertThat(connection
                            .ports()
                            .eks()
                            .nodegroup("apps")
                            .orElseThrow()
                            .updateConfig()
                            .maxUnavailable())
                    .isEqualTo(2);
        }
    }

    /** The run was killed while it was undoing a canary on which an application crashes. */
    @Test
    void theUndoOfACanaryGoesOnToItsEnd() {
        Sandbox sandbox = SandboxDirectory.read(SAMPLES.resolve("canary-undo"));
        String lease = sandbox.ports().lease().read().orElseThrow().content().note();
        SavedPlan stored = PlanFile.read(SAMPLES.resolve("canary-undo/plan.json"));
        Trial trial = new Trial(sandbox, List.of(), ports -> stored.plan(), folder);
        trial.useStored(stored);

        assertKeeps(lease, Json.MAPPER.writeValueAsString(trial.note()));
        assertThat(trial.note().undo()).isPresent();
        assertThat(UndoScene.requireUndone(trial).message()).contains("shop/web failed on the new nodes");
    }

    private static void assertKeeps(String stored, String rewritten) {
        ObjectNode old = (ObjectNode) Json.MAPPER.readTree(stored);
        assertKeeps("", old.without(Documents.ENVELOPE_FIELDS), Json.MAPPER.readTree(rewritten));
    }

    /** A later release may add fields. */
    private static void assertKeeps(String path, JsonNode stored, JsonNode rewritten) {
        if (stored.isObject()) {
            stored.forEachEntry((field, value) -> assertKeeps(path + "/" + field, value, rewritten.path(field)));
        } else if (stored.isArray()) {
            assertThat(rewritten.size()).as(path).isEqualTo(stored.size());
            IntStream.range(0, stored.size())
                    .forEach(index -> assertKeeps(path + "/" + index, stored.get(index), rewritten.get(index)));
        } else {
            assertThat(rewritten).as(path).isEqualTo(stored);
        }
    }
}
