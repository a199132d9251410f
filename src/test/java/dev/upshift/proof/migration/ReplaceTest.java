package dev.upshift.proof.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.StageId;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

public class ReplaceTest {
    private static final KubeVersion V1_34 = KubeVersion.parse("1.34");

    @TempDir
    private Path folder;

    public static ClusterSpec shop(String version, GroupSpec group) {
        return ClusterSpec.cluster("shop", version)
                .with(group)
                .with(WorkloadSpec.deployment("shop", "web").replicas(3).onNodegroup("old"))
                .with(BudgetSpec.named("shop", "web"));
    }

    public static Settings naming(String group, Map<KubeVersion, Long> versions) {
        return new Settings(
                Settings.DEFAULTS.addons(),
                Map.of(),
                List.of(),
                RunSettings.DEFAULTS,
                Settings.CanaryImages.DEFAULTS,
                Map.of(group, new Settings.ScalingGroup(versions)),
                Map.of(),
                Map.of());
    }

    @Test
    void theSuccessorIsTheSameButForWhatWasAsked() {
        GroupSpec old = GroupSpec.named("old")
                .amazonLinux2()
                .sizes(1, 7, 2)
                .spot()
                .label("team", "shop")
                .tag("cost", "42");
        Trial trial =
                replace(shop("1.32", old), new ReplacementOptions(null, null, List.of("c6i.2xlarge"), null, null));
        Nodegroup before = trial.world.group("old");

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);

        Nodegroup after = trial.world.group("old-al2023");
        assertThat(trial.world.groups()).containsExactly(after);
        assertThat(after)
                .usingRecursiveComparison()
                .ignoringFields("name", "amiType", "instanceTypes")
                .isEqualTo(before);
        assertThat(List.of(after.amiType().name(), after.instanceTypes()))
                .containsExactly("AL2023_x86_64_STANDARD", List.of("c6i.2xlarge"));
        assertThat(trial.world
                        .ports()
                        .eks()
                        .groupDetail(after.name())
                        .orElseThrow()
                        .tags())
                .containsEntry("cost", "42");
        assertThat(trial.saved().plan().findings())
                .extracting(each -> each.rule().text())
                .contains("metadata-hop-limit", "pinned-by-name");
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void userDataForAmazonLinux2IsExplainedAndNeverCopiedIntoAnything() {
        ClusterSpec spec = shop(
                "1.32",
                GroupSpec.named("old")
                        .amazonLinux2()
                        .userData("#!/bin/bash\nTOKEN=hunter2\n/etc/eks/bootstrap.sh shop")
                        .userData("apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig"));

        Problem problem = catchThrowableOfType(
                        UpshiftException.class, () -> replace(spec, ReplacementOptions.BY_DEFAULT))
                .problem();

        assertThat(problem.findings())
                .singleElement()
                .extracting(Finding::summary)
                .asString()
                .contains("uses bootstrap.sh");
        assertThat(Json.MAPPER.writeValueAsString(
                        Trial.planning(Sandbox.of(spec).ports(), Settings.DEFAULTS)
                                .snapshot()))
                .doesNotContain("hunter2");
        assertThat(replace(spec, new ReplacementOptions(null, null, List.of(), 2L, null))
                        .applyAll()
                        .kind())
                .isEqualTo(Outcome.Kind.FINISHED);
        assertThatThrownBy(() -> replace(
                        spec, new ReplacementOptions(null, new AmiType("BOTTLEROCKET_x86_64"), List.of(), 2L, null)))
                .hasMessageContaining("1 blocker");
    }

    @Test
    void nodesThatNeverJoinLeaveTheOldGroupUntouched() {
        Trial trial = replace(shop("1.32", GroupSpec.named("old").amazonLinux2()), ReplacementOptions.BY_DEFAULT);
        trial.sandbox.faults().add(Fault.NODE_NEVER_JOINS);

        assertThatThrownBy(trial::applyAll)
                .hasMessageContaining("could not create node group old-al2023: NodeCreationFailure");
        assertThat(trial.sandbox.fleet().nodes()).hasSize(2).noneMatch(Node::cordoned);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKSTEP", "SKEW"})
    void anUpgradeOffersToReplaceAnAmazonLinux2GroupAndDoesSoBeforeTheHopThatNeedsIt(Strategy strategy) {
        Sandbox sandbox = Sandbox.of(shop("1.31", GroupSpec.named("old").amazonLinux2()));
        assertThat(catchThrowableOfType(
                                UpshiftException.class,
                                () -> Trial.of(sandbox, "1.34", strategy, PlanOptions.NONE, folder))
                        .problem()
                        .findings())
                .anyMatch(finding -> finding.fix().contains("--replace-nodegroup old"));

        Trial trial = Trial.of(
                sandbox,
                "1.34",
                strategy,
                new PlanOptions(Set.of(), Set.of(), PlanOptions.TestNodes.NONE, Set.of("old")),
                folder);

        assertThat(trial.saved().plan().stages())
                .map(StageId::text)
                .containsExactly("1.32", "replace-old", "1.33", "1.34");
        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.kubelets())
                .containsKey("group old-al2023")
                .allSatisfy((node, kubelet) -> assertThat(kubelet).isEqualTo(V1_34));
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKSTEP", "SKEW"})
    void eachStageResumesBeforeTheSuccessorExistsAndAfterTheOldGroupIsGone(Strategy strategy) {
        Trial trial = Trial.of(
                Sandbox.of(shop("1.31", GroupSpec.named("old").amazonLinux2())),
                "1.34",
                strategy,
                new PlanOptions(Set.of(), Set.of("old"), PlanOptions.TestNodes.NONE, Set.of("old")),
                folder);

        assertThat(Stream.generate(() -> trial.apply(trial.options(RunOptions.Extent.ONE_STAGE))
                                .kind())
                        .limit(5))
                .containsExactly(
                        Outcome.Kind.STAGE_DONE,
                        Outcome.Kind.STAGE_DONE,
                        Outcome.Kind.STAGE_DONE,
                        Outcome.Kind.FINISHED,
                        Outcome.Kind.FINISHED);
        assertThat(trial.world.kubelets().values()).containsOnly(V1_34);
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    @Test
    void aSelfManagedGroupIsRolledWithOurDrainOnceItsVersionsAreNamed() {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .scalingGroup("own", 3)
                .with(WorkloadSpec.deployment("shop", "web").replicas(3))
                .with(BudgetSpec.named("shop", "web"));
        assertThat(Trial.of(spec, "1.34", naming("own", Map.of(V1_34, 3L)), folder)
                        .saved()
                        .plan()
                        .actions(Action.Handoff.class))
                .hasSize(1);

        Trial trial = Trial.of(spec, "1.34", naming("own", Map.of(V1_34.previous(), 2L, V1_34, 3L)), folder);

        assertThat(trial.applyAll().kind()).isEqualTo(Outcome.Kind.FINISHED);
        assertThat(trial.world.kubelets().values()).containsExactly(V1_34, V1_34, V1_34);
        assertThat(trial.world
                        .ports()
                        .autoScaling()
                        .selfManagedGroup("own")
                        .orElseThrow()
                        .scaling())
                .isEqualTo(new Nodegroup.Scaling(1, 3, 3));
        assertThat(trial.monitor.breachesAtRest()).isEmpty();
    }

    private Trial replace(ClusterSpec spec, ReplacementOptions successor) {
        return new Trial(
                spec,
                List.of(),
                ports -> Trial.planning(ports, Settings.DEFAULTS)
                        .replace("old", successor)
                        .plan(),
                folder);
    }
}
