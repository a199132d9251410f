package dev.upshift.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecificationVersion;
import dev.upshift.app.Permissions;
import dev.upshift.app.fleet.CampaignFolder;
import dev.upshift.app.notify.Notification;
import dev.upshift.catalog.RuleBook;
import dev.upshift.cli.support.Result;
import dev.upshift.fix.FixReport;
import dev.upshift.model.Findings;
import dev.upshift.model.Names;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.fleet.FleetStatus;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.release.Comparison;
import dev.upshift.release.ReleaseDocument;
import dev.upshift.run.ClusterStatus;
import dev.upshift.run.Preview;
import dev.upshift.run.Rehearsal;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.Backup;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

class SchemasTest {
    private static final String UPDATE = "upshift.updateSchemas";
    private static final String PLAN = PlanFile.format(PlanFile.seal(SamplePlans.everything()));

    private record PlanBody(String digest, @JsonUnwrapped Plan plan) {}

    private static final Map<DocumentKind, Class<?>> BODIES = new EnumMap<>(Map.of(
            DocumentKind.PLAN, PlanBody.class,
            DocumentKind.SNAPSHOT, Snapshot.class,
            DocumentKind.FINDINGS, Findings.class,
            DocumentKind.STATUS, ClusterStatus.class,
            DocumentKind.EVENT, RunEvent.class,
            DocumentKind.PREVIEW, Preview.class,
            DocumentKind.BACKUP, Backup.class,
            DocumentKind.SANDBOX, Sandbox.State.class,
            DocumentKind.RESULT, Result.class,
            DocumentKind.ERROR, Problem.class));

    static {
        BODIES.put(DocumentKind.RULES, RuleBook.class);
        BODIES.put(DocumentKind.NOTIFICATION, Notification.class);
        BODIES.put(DocumentKind.PERMISSIONS, Permissions.class);
        BODIES.put(DocumentKind.RELEASE, Comparison.class);
        BODIES.put(DocumentKind.RELEASE_FILE, ReleaseDocument.class);
        BODIES.put(DocumentKind.FLEET_STATUS, FleetStatus.class);
        BODIES.put(DocumentKind.CAMPAIGN, Campaign.class);
        BODIES.put(DocumentKind.SOAK, CampaignFolder.Soak.class);
        BODIES.put(DocumentKind.FLEET_RUN, FleetRun.class);
        BODIES.put(DocumentKind.REHEARSAL, Rehearsal.class);
        BODIES.put(DocumentKind.CAPACITY, CapacityReport.class);
        BODIES.put(DocumentKind.FIX, FixReport.class);
    }

    @BeforeAll
    static void updateTheSchemasIfAsked() throws IOException {
        if (Boolean.getBoolean(UPDATE)) {
            for (DocumentKind kind : kinds()) {
                Files.writeString(Schemas.file(Names.of(kind)), derived(kind));
            }
            Files.writeString(Schemas.file("settings"), derivedSettings());
        }
    }

    @Test
    void theSettingsSchemaDescribesItsRecordsAsTheyAreNow() {
        assertThat(Schemas.file("settings"))
                .as("Run `mvn test -Dtest=SchemasTest -D%s`", UPDATE)
                .hasContent(derivedSettings());
    }

    private static String derivedSettings() {
        JsonNode published = Json.MAPPER.readTree(Schemas.file("settings"));
        return Json.PRETTY.writeValueAsString(SettingsSchemaDeriver.derive(Settings.class, published)) + "\n";
    }

    static Set<DocumentKind> kinds() {
        return EnumSet.allOf(DocumentKind.class);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aSchemaDescribesItsRecordsAsTheyAreNow(DocumentKind kind) {
        assertThat(Schemas.file(Names.of(kind)))
                .as("Run `mvn test -Dtest=SchemasTest -D%s`, and check that the change only adds", UPDATE)
                .hasContent(derived(kind));
    }

    private static String derived(DocumentKind kind) {
        Path file = Schemas.file(Names.of(kind));
        JsonNode published = Files.exists(file) ? Json.MAPPER.readTree(file) : MissingNode.getInstance();
        return Json.PRETTY.writeValueAsString(SchemaDeriver.derive(kind, BODIES.get(kind), published)) + "\n";
    }

    @ParameterizedTest
    @MethodSource("names")
    void aSchemaIsItselfValid(String name) {
        var dialect = SchemaLocation.of(SpecificationVersion.DRAFT_2020_12.getDialectId());

        assertThat(Schemas.REGISTRY.getSchema(dialect).validate(Json.MAPPER.readTree(Schemas.file(name))))
                .isEmpty();
    }

    static Stream<String> names() {
        return Stream.concat(Stream.of("settings"), kinds().stream().map(Names::of));
    }

    @Test
    void whatUpshiftWritesIsValid() {
        Plan plan = SamplePlans.everything();
        Problem problem = new Problem(Reason.BLOCKED, "No.", "Wait.", plan.findings());

        assertThat(Schemas.violations(PLAN)).isEmpty();
        assertThat(Schemas.violations(Documents.format(DocumentKind.ERROR, problem)))
                .isEmpty();
        assertThat(Schemas.violations(
                        Documents.format(DocumentKind.FINDINGS, new Findings(plan.findings(), plan.unread()))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /later                | {"a": 1}
            /strategy             | "offline"
            /steps/0/action       | {"type": "drain-node"}
            /steps/2/action/later | true
            """)
    void laterReleasesMayAddFieldsValuesAndActions(String pointer, String value) {
        assertThat(Schemas.violations("plan", planWith(pointer, value))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /kind                       | "snapshot"
            /formatVersion              | 2
            /digest                     |
            /to                         | 1.33
            /steps/0/why                |
            /steps/0/estimate           | "PT10M"
            /steps/0/action/type        |
            /steps/2/action/to          |
            /steps/8/action/image/ami   |
            /origin/observedAt          | "yesterday"
            /findings/0/object          | null
            """)
    void aBrokenDocumentIsInvalid(String pointer, @Nullable String value) {
        assertThat(Schemas.violations("plan", planWith(pointer, value))).isNotEmpty();
    }

    /** Without a value, the field is removed. */
    private static JsonNode planWith(String pointer, @Nullable String value) {
        JsonNode plan = Json.MAPPER.readTree(PLAN);
        JsonPointer place = JsonPointer.compile(pointer);
        ObjectNode parent = (ObjectNode) plan.at(place.head());
        String field = place.last().getMatchingProperty();
        if (value == null) {
            parent.remove(field);
        } else {
            parent.set(field, Json.MAPPER.readTree(value));
        }
        return plan;
    }
}
