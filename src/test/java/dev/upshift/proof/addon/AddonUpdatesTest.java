package dev.upshift.proof.addon;

import static dev.upshift.proof.fixture.AddonScene.aboutAddons;
import static dev.upshift.proof.fixture.AddonScene.cluster;
import static dev.upshift.proof.fixture.AddonScene.updates;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.app.AddonValuesPreflight;
import dev.upshift.app.CheckService;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Settings.Builds;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.AddonScene;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonOffering;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Configuration values, major versions, replica counts and updates that only seem to fail. */
class AddonUpdatesTest {
    private static final String OLD = "v1.0.0-eksbuild.1";
    private static final String NEAR = "v1.1.0-eksbuild.1";
    private static final String MIDDLE = "v2.0.0-eksbuild.1";
    private static final String NEWEST = "v2.1.0-eksbuild.1";
    private static final String SECRET = "hunter2";
    private static final String LOST_KEY = "node:\n  token: " + SECRET;

    private static final String STRICT = """
            properties:
              enabled: {type: boolean}
              node: {type: object, additionalProperties: false}
              level: {enum: [info, debug]}
              sinks: {items: {additionalProperties: false}}
              tls: {required: [mode]}
            """;

    @TempDir
    private Path folder;

    @Test
    void anAddonStaysWhileItIsSupportedAndThenTakesTheNearestVersion() {
        AddonScene scene = agent(LOST_KEY, Builds.COMPATIBLE);

        assertThat(updates(scene.plan("1.33"), "agent")).isEmpty();
        assertThat(updates(scene.plan("1.34"), "agent")).containsExactly(NEAR);
        assertThat(updates(
                        scene.planning(scene.snapshot())
                                .upgrade(KubeVersion.parse("1.34"), Strategy.OFFLINE)
                                .plan(),
                        "agent"))
                .containsExactly(NEAR);
        assertThat(scene.planning(scene.snapshot()).addons().plan().findings())
                .anyMatch(finding -> finding.rule().text().equals("addon-stays")
                        && finding.summary().contains(NEWEST));
    }

    @Test
    void aMajorVersionIsWarnedOfByCheckAndPlanAlike() {
        AddonScene scene = agent("{}", Builds.DEFAULT);

        assertThat(aboutAddons(scene.plan("1.33").findings()))
                .isEqualTo(scene.check("1.33"))
                .extracting(each -> each.rule().text())
                .containsExactly("addon-major-version");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"node": {"token": "hunter2"}}      | has no key node.token
            node: {token: hunter2}              | has no key node.token
            {level: hunter2}                    | does not allow the value of level
            {sinks: [{url: hunter2}]}           | does not allow the value of sinks
            {tls: {key: hunter2}}               | requires the key tls.mode
            {base: &b {token: hunter2}, node: *b} | has no key node.token
            """)
    void rejectedValuesBlockByKeyAndAreNeverShown(String values, String fault) {
        AddonScene scene = agent(values, Builds.LATEST);
        List<Finding> blockers = scene.blockers("1.33");

        assertThat(blockers).singleElement().isIn(scene.check("1.33"));
        assertThat(blockers.get(0).summary()).contains(NEWEST, fault);
        assertThat(Json.MAPPER.writeValueAsString(List.of(scene.snapshot(), blockers)))
                .doesNotContain(SECRET);
        assertThat(new AddonScene(Sandbox.of(scene.snapshot()), scene.settings()).blockers("1.33"))
                .as("the blockers of a copy")
                .isEqualTo(blockers);
    }

    @Test
    void whatTheInstalledSchemaSeemsToRejectTooIsNoBlocker() {
        assertThat(agent("enabled: yes", Builds.LATEST).check("1.33")).noneMatch(Finding::blocks);
    }

    @Test
    void anIgnoreLetsThePlanThroughAndEksRefusesIt() {
        RunSettings run = new RunSettings(
                Map.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(new Ignore("addon-values-rejected", null, "a test", Trial.TODAY)));
        Settings settings = new Settings(new Settings.Addons(Builds.LATEST, Map.of()), Map.of(), List.of(), run);
        AddonScene scene = new AddonScene(agent(LOST_KEY, Builds.LATEST).sandbox(), settings);
        Plan plan = scene.plan("1.33");

        assertThat(Json.MAPPER.writeValueAsString(plan)).doesNotContain(SECRET);
        assertThatThrownBy(scene.trial(plan, folder)::applyAll).hasMessageContaining("Json schema validation failed");
    }

    @Test
    void valuesThatChangedAfterPlanningAreFoundBeforeARun() {
        Plan plan = agent("{}", Builds.LATEST).plan("1.33");

        assertThat(AddonValuesPreflight.of(
                        agent("level: info", Builds.LATEST).sandbox().ports(), plan.steps()))
                .isEmpty();
        assertThat(AddonValuesPreflight.of(
                        agent(LOST_KEY, Builds.LATEST).sandbox().ports(), plan.steps()))
                .singleElement()
                .matches(finding -> finding.blocks() && finding.summary().contains("node.token"))
                .extracting(finding -> finding.rule().text())
                .isEqualTo("addon-values-rejected");
    }

    @Test
    void aPinnedVersionIsChecked() {
        Sandbox sandbox = agent(LOST_KEY, Builds.COMPATIBLE).sandbox();
        AddonScene scene =
                new AddonScene(sandbox, AddonScene.settings(Builds.COMPATIBLE, Map.of("agent", Version.parse(MIDDLE))));
        Snapshot withoutPin = new AddonScene(sandbox, Settings.DEFAULTS).snapshot();

        assertThat(scene.blockers("1.33"))
                .singleElement()
                .matches(finding -> finding.summary().contains(MIDDLE));
        assertThat(scene.planning(withoutPin).addons().plan().findings())
                .anyMatch(finding -> finding.rule().text().equals("addon-values-unchecked"));
    }

    @Test
    void aRollbackIsCheckedAgainstTheOlderSchema() {
        AddonOffering offering = new AddonOffering(
                List.of(build(OLD, 32, 33), build(NEWEST, 33, 34)),
                List.of(schema(OLD, "{additionalProperties: false}"), schema(NEWEST, "{}")));
        AddonScene scene = AddonScene.of(
                cluster("1.32").with(AddonSpec.managed("agent").version(OLD).offering(offering)), Builds.COMPATIBLE);
        scene.trial(scene.plan("1.33"), folder).finish();
        scene.sandbox()
                .ports()
                .eks()
                .updateAddon(
                        new EksPort.AddonRequest(
                                "agent", Version.parse(NEWEST), EksPort.Conflicts.PRESERVE, "fresh: 1", null),
                        new RequestToken("by-hand"));
        scene.sandbox().sleep(Duration.ofMinutes(5));
        Snapshot snapshot = scene.snapshot();

        assertThat(catchThrowableOfType(
                                UpshiftException.class,
                                () -> scene.planning(snapshot).rollback(null))
                        .problem()
                        .findings())
                .singleElement()
                .matches(finding -> finding.summary().contains(OLD + ": its schema has no key fresh"))
                .isIn(new CheckService(Trial.context(scene.settings()), snapshot)
                        .checkRollback()
                        .findings());
    }

    @Test
    void aSchemaThatMayNotBeReadIsAWarningAndNothingUnread() {
        AddonScene scene = agent(LOST_KEY, Builds.COMPATIBLE);
        Interceptor denying = call -> {
            if (call.name().equals("addonSchema")
                    && call.argument(0, String.class).equals("agent")) {
                throw new PortException(PortException.Kind.DENIED, "Denied.", "Grant it.");
            }
            return call.proceed();
        };
        Plan plan = scene.planning(scene.snapshot(denying.around(scene.sandbox().ports())))
                .upgrade(KubeVersion.parse("1.34"), Strategy.LOCKSTEP)
                .plan();

        assertThat(plan.unread()).isEmpty();
        assertThat(aboutAddons(plan.findings()))
                .singleElement()
                .matches(finding -> finding.rule().text().equals("addon-values-unchecked")
                        && finding.severity() == Severity.WARNING);
    }

    @Test
    void aCopyAcceptsValuesThatItsOwnSchemasDoNotKnow() {
        AddonOffering real = new AddonOffering(
                Sandbox.of(cluster("1.32")).ports().eks().addonVersions("kube-proxy"),
                List.of(new AddonSchema("kube-proxy", Version.parse("v1.0.0"), Json.MAPPER.createObjectNode())));
        AddonScene scene = AddonScene.of(
                cluster("1.32")
                        .with(AddonSpec.managed("kube-proxy")
                                .offering(real)
                                .configurationValues("podLabels: {team: net}")),
                Builds.COMPATIBLE);

        assertThat(new AddonScene(Sandbox.of(scene.snapshot()), scene.settings())
                        .trial(scene.plan("1.33"), folder)
                        .applyAll()
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }

    @Test
    void anAutoscaledReplicaCountIsNoLostSetting() {
        AddonScene scene = coreDns(AddonSpec.managed("coredns").configurationValues("autoScaling: {enabled: true}"));
        Plan plan = scene.plan("1.33");

        assertThat(aboutAddons(plan.findings())).isEmpty();
        assertThat(scene.trial(plan, folder).applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(scene.sandbox()
                        .fleet()
                        .addon("coredns")
                        .orElseThrow()
                        .setting("replicaCount")
                        .orElseThrow()
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aReplicaCountSetByHandIsWarnedOf() {
        AddonScene scene = coreDns(AddonSpec.managed("coredns"));

        assertThat(aboutAddons(scene.plan("1.33").findings()))
                .isEqualTo(scene.check("1.33"))
                .extracting(each -> each.rule().text())
                .containsExactly("coredns-replicas-reset");
    }

    @Test
    void adoptionCarriesAReplicaCountOnlyIfNoAutoscalerChoseIt() {
        ClusterSpec spec =
                cluster("1.32").with(AddonSpec.selfManaged(DefaultAddon.COREDNS).setting("replicaCount", 5));
        assertThat(AddonScene.of(spec, Builds.COMPATIBLE).plan("1.33").actions(Action.AdoptAddon.class))
                .singleElement()
                .matches(adoption -> adoption.carry().size() == 1);

        spec.with(WorkloadSpec.deployment("kube-system", "dns-autoscaler")
                .image("registry.example/cluster-proportional-autoscaler:v1.9.0"));
        AddonScene scene = AddonScene.of(spec, Builds.COMPATIBLE);

        assertThat(scene.trial(scene.plan("1.33"), folder).applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(scene.sandbox().ports().eks().addon("coredns").orElseThrow().configurationValues())
                .isNull();
    }

    @Test
    void anUpdateMarkedFailedThatTakesEffectIsWaitedForAndNotSentAgain() {
        AddonScene scene = AddonScene.of(cluster("1.32").with(Quirk.ADDON_UPDATE_TIMES_OUT), Builds.COMPATIBLE);
        Trial trial = scene.trial(scene.plan("1.33"), folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.updates(UpdateSubject.addon("coredns")))
                .singleElement()
                .matches(Update::hasFailed);
    }

    private static AddonScene coreDns(AddonSpec addon) {
        return AddonScene.of(cluster("1.32").with(addon.setting("replicaCount", 5)), Builds.COMPATIBLE);
    }

    private static AddonScene agent(String values, Builds builds) {
        AddonVersion newest = build(NEWEST, 32, 34);
        AddonOffering offering = new AddonOffering(
                List.of(
                        build(OLD, 32, 33),
                        build(NEAR, 32, 34),
                        build(MIDDLE, 32, 34),
                        new AddonVersion(
                                "agent", newest.version(), newest.clusterVersions(), newest.clusterVersions(), false)),
                List.of(
                        schema(OLD, "properties: {enabled: {type: boolean}}"),
                        schema(MIDDLE, STRICT),
                        schema(NEWEST, STRICT)));
        return AddonScene.of(
                cluster("1.32")
                        .with(AddonSpec.managed("agent")
                                .version(OLD)
                                .offering(offering)
                                .configurationValues(values)),
                builds);
    }

    private static AddonVersion build(String version, int first, int last) {
        return new AddonVersion(
                "agent",
                Version.parse(version),
                new KubeVersion(1, first - 1).upgradesTo(new KubeVersion(1, last)),
                List.of(),
                false);
    }

    private static AddonSchema schema(String version, String yaml) {
        return new AddonSchema(
                "agent", Version.parse(version), Json.objectIn(yaml).orElseThrow());
    }
}
