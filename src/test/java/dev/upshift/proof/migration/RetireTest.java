package dev.upshift.proof.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Consent;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class RetireTest {
    private static final MoveDestination TO_NEW = new MoveDestination("new", null);

    @TempDir
    private Path folder;

    /** Every pod starts on the old group, because the new one has no node until they run. */
    public static Sandbox crowdedOntoOld(ClusterSpec spec, int newNodes) {
        Sandbox sandbox = Sandbox.of(spec.with(GroupSpec.named("old").nodes(2).zones(2))
                .with(GroupSpec.named("new").nodes(0).label("pool", "apps")));
        sandbox.ports().eks().scaleNodegroup("new", new Nodegroup.Scaling(0, 9, newNodes), new RequestToken("grow"));
        sandbox.sleep(Duration.ofMinutes(5));
        return sandbox;
    }

    public static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.34")
                .with(WorkloadSpec.deployment("shop", "web").replicas(4))
                .with(BudgetSpec.named("shop", "web"))
                .with(WorkloadSpec.deployment("shop", "lone").replicas(1).pace("1", "0"))
                .with(BudgetSpec.named("shop", "lone").minAvailable("1"));
    }

    @Test
    void drainsWithNoWorkloadEverDownAndThenDeletes() {
        Sandbox sandbox = crowdedOntoOld(
                shop().with(WorkloadSpec.deployment("shop", "pinned").onNodegroup("old"))
                        .with(WorkloadSpec.deployment("shop", "unguarded").replicas(6))
                        .with(WorkloadSpec.deployment("kube-system", "scaler")
                                .replicas(1)
                                .image("r.example/cluster-autoscaler:v1.34.0")),
                2);
        Set<ObjectRef> down = new TreeSet<>();
        sandbox.fleet()
                .watch((workload, ready, at) ->
                        down.addAll(ready == 0 && workload.kind().equals("Deployment") ? Set.of(workload) : Set.of()));
        Trial trial = retire(sandbox, new MoveDestination("new", Label.parse("pool=apps")));

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        assertThat(down).isEmpty();
        assertThat(trial.world.ports().eks().nodegroupNames()).containsExactly("new");
        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .contains("Setting node group old to minimum size 2 and maximum size 2.");
        assertThat(trial.world
                        .ports()
                        .kube()
                        .workload(ObjectRef.of("Deployment", "shop", "pinned"))
                        .orElseThrow()
                        .template()
                        .nodeTerms())
                .containsExactly(LabelSelector.of(Map.of("pool", "apps")));
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void hasAsManyNodesInHandAsTheSettingSays(int limit) {
        Settings settings = new Settings(
                Settings.DEFAULTS.addons(),
                Map.of(),
                List.of(),
                new RunSettings(Map.of(Limit.DRAINS, limit), Map.of(), List.of(), List.of(), List.of()));
        Trial trial = new Trial(
                crowdedOntoOld(shop(), 2),
                List.of(),
                ports -> Trial.planning(ports, settings).retire("old", null).plan(),
                folder);

        trial.applyAll();

        assertThat(trial.messages(RunEvent.Type.CHANGE).stream()
                        .takeWhile(message -> !message.startsWith("Evicting"))
                        .filter(message -> message.startsWith("Excluding")))
                .hasSize(limit);
    }

    @Test
    void namesTheDowntimeOfWhatCannotSurgeAndEvictsIt() {
        Trial trial = retire(
                crowdedOntoOld(
                        shop().claim("shop", "disk", ClusterSpec.zone(0))
                                .with(WorkloadSpec.deployment("shop", "db")
                                        .replicas(1)
                                        .claim("disk"))
                                .with(WorkloadSpec.deployment("shop", "cron")
                                        .replicas(1)
                                        .rollout(Workload.Style.RECREATE)),
                        2),
                null);

        assertThat(trial.saved().plan().findings())
                .filteredOn(finding -> finding.rule().text().equals("single-replica"))
                .extracting(finding -> finding.object().name())
                .containsExactlyInAnyOrder("db", "cron");
        trial.applyAll();
        assertThat(trial.messages(RunEvent.Type.CHANGE))
                .filteredOn(message -> message.startsWith("Starting a second"))
                .singleElement()
                .asString()
                .contains("shop/lone");
    }

    @Test
    void aBudgetStopsTheDrainWithNothingDeletedAndAbandoningLiftsOnlyOurCordons() {
        Sandbox sandbox = crowdedOntoOld(shop(), 2);
        String theirs = sandbox.fleet().nodes().stream()
                .filter(node -> node.isIn("old"))
                .findFirst()
                .orElseThrow()
                .name();
        sandbox.fleet().cordon(theirs);
        Trial trial = retire(sandbox, null);
        Interceptor tightensTheBudget = call -> {
            if (call.name().equals("relabel")) {
                sandbox.fleet()
                        .deploy(ClusterSpec.cluster("shop", "1.34")
                                .with(BudgetSpec.named("shop", "web").maxUnavailable("0"))
                                .build()
                                .contents());
            }
            return call.proceed();
        };

        Problem problem = catchThrowableOfType(UpshiftException.class, () -> trial.applyAll(tightensTheBudget))
                .problem();

        assertThat(problem.message())
                .contains("made no progress for 15m", "Pod shop/web-", "PodDisruptionBudget shop/web");
        assertThat(trial.messages(RunEvent.Type.PROGRESS))
                .anyMatch(message -> message.contains("PodDisruptionBudget shop/web"));
        assertThat(trial.world.kubeletsUnder(LeaveFargateTest.WEB)).hasSize(2);
        assertThat(trial.world.group("old").status()).isEqualTo(Status.ACTIVE);

        trial.apply(trial.options(RunOptions.Extent.ABANDON));
        assertThat(sandbox.fleet().nodes())
                .filteredOn(Node::cordoned)
                .extracting(Node::name)
                .containsExactly(theirs);
        assertThat(sandbox.fleet().nodes())
                .noneMatch(node -> node.label(Node.UNBALANCED_LABEL).isPresent());
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void barePodsAndEmptyDirDataGoOnlyWithConsentByName() {
        Supplier<Sandbox> cluster = () -> crowdedOntoOld(
                shop().with(WorkloadSpec.barePod("shop", "debug"))
                        .with(WorkloadSpec.deployment("shop", "cache").emptyDir("data")),
                2);
        assertThat(refusal(cluster.get(), null))
                .extracting(Finding::fix)
                .containsExactlyInAnyOrder(
                        "Move it yourself, or accept that with --allow-eviction shop/debug.",
                        "Move it yourself, or accept that with --allow-eviction shop/cache.");

        Trial trial = retire(
                cluster.get(),
                null,
                new Consent(Consent.Kind.ALLOW_EVICTION, "shop/debug"),
                new Consent(Consent.Kind.ALLOW_EVICTION, "shop/cache"));

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void aBarePodThatCameAfterPlanningStopsTheDrain() {
        Sandbox sandbox = crowdedOntoOld(shop(), 2);
        Trial trial = retire(sandbox, null);
        sandbox.fleet()
                .deploy(ClusterSpec.cluster("shop", "1.34")
                        .with(WorkloadSpec.barePod("shop", "late").onNodegroup("old"))
                        .build()
                        .contents());

        assertThat(catchThrowableOfType(UpshiftException.class, trial::applyAll)
                        .problem()
                        .findings())
                .extracting(each -> each.rule().text())
                .containsExactly("bare-pod");
        assertThat(trial.monitor.breaches()).isEmpty();
    }

    @Test
    void refusesWhatWouldStrandAPodOrANode() {
        assertThat(refusal(
                        crowdedOntoOld(
                                shop().with(WorkloadSpec.deployment("shop", "pinned")
                                        .onNodegroup("old")),
                                2),
                        null))
                .extracting(each -> each.rule().text())
                .containsExactly("pinned-to-nodegroup");
        assertThat(refusal(
                        crowdedOntoOld(
                                shop().with(WorkloadSpec.deployment("shop", "big")
                                        .requests(3000, 100)),
                                1),
                        TO_NEW))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("1 more node is needed");
        assertThat(refusal(
                        crowdedOntoOld(
                                shop().claim("shop", "disk", ClusterSpec.zone(1))
                                        .with(WorkloadSpec.statefulSet("shop", "db")
                                                .replicas(1)
                                                .claim("disk")),
                                1),
                        null))
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("its volume in " + ClusterSpec.zone(1));
        assertThat(refusal(Sandbox.of(shop().with(GroupSpec.named("old"))), null))
                .extracting(each -> each.rule().text())
                .containsExactly("last-nodegroup");
    }

    @Test
    void keepsARoleInAwsAuthThatOtherNodesUse() {
        Function<String, Sandbox> withOtherGroupAs = role -> Sandbox.of(shop().selfManagedNodes(1, "1.34")
                .with(new Extras(List.of(), List.of(), false, List.of(Blueprint.NODE_ROLE), List.of()))
                .with(GroupSpec.named("old"))
                .with(GroupSpec.named("new").role(role)));

        assertThat(refusal(withOtherGroupAs.apply("arn:aws:iam::111122223333:role/other"), null))
                .extracting(each -> each.rule().text())
                .containsExactly("node-role-shared");
        assertThat(retire(withOtherGroupAs.apply(Blueprint.NODE_ROLE), null)
                        .applyAll()
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
    }

    private List<Finding> refusal(Sandbox sandbox, @Nullable MoveDestination destination) {
        return catchThrowableOfType(UpshiftException.class, () -> retire(sandbox, destination))
                .problem()
                .findings();
    }

    private Trial retire(Sandbox sandbox, @Nullable MoveDestination destination, Consent... consents) {
        return new Trial(
                sandbox,
                List.of(consents),
                ports -> Trial.planning(ports, Settings.DEFAULTS, consents)
                        .retire("old", destination)
                        .plan(),
                folder);
    }
}
