package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.RuleBook;
import dev.upshift.check.doctor.Doctor;
import dev.upshift.model.Finding;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.snapshot.Symptoms;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The causes that no fault of the sandbox brings about. */
class DoctorTest {
    private static final RuleBook RULES = RuleBook.of(Catalog.bundled());
    private static final Symptoms NONE = new Symptoms(List.of(), List.of(), List.of(), null, List.of(), List.of());

    private final Scene scene = Scene.of(Scene.shop());

    @Test
    void aHealthyClusterHasNone() {
        assertThat(diagnose(NONE)).isEmpty();
    }

    @Test
    void aHeldInstanceComesWithTheCommandAndItsWarning() {
        ScalingGroup group = new ScalingGroup(
                "general",
                "eks-general",
                List.of(new ScalingGroup.Member("i-1", "a", ScalingGroup.State.HELD)),
                List.of(),
                null);

        assertThat(diagnose(new Symptoms(List.of(), List.of(group), List.of(), null, List.of(), List.of())))
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .contains("stops the drain", "--auto-scaling-group-name eks-general", "--instance-id i-1");
    }

    @Test
    void anOldLaunchFailureOfAFullGroupIsNoCause() {
        List<ScalingGroup.Member> three = Stream.of("i-1", "i-2", "i-3")
                .map(id -> new ScalingGroup.Member(id, "a", ScalingGroup.State.IN_SERVICE))
                .toList();
        Function<Integer, Symptoms> with = count -> new Symptoms(
                List.of(),
                List.of(new ScalingGroup(
                        "general",
                        "eks-general",
                        three.subList(0, count),
                        List.of("We currently do not have sufficient g6.xlarge capacity"),
                        null)),
                List.of(),
                null,
                List.of(),
                List.of());

        assertThat(diagnose(with.apply(3))).isEmpty();
        assertThat(diagnose(with.apply(2)))
                .extracting(each -> each.rule().text())
                .containsExactly("no-capacity");
    }

    @Test
    void slowPullsAreWaitedForOnlyOnANewNodeAndMissingEndpointsAreNamed() {
        scene.setEach("/kubernetes/pods", "web", "/ready", "false")
                .setEach("/kubernetes/pods", "web", "/waitingReason", "ContainerCreating");
        Symptoms onlyS3 = new Symptoms(List.of(), List.of(), List.of(), Set.of("s3"), List.of(), List.of());
        assertThat(diagnose(onlyS3))
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .contains("Just wait", "no endpoint for ecr.api, ecr.dkr,");

        scene.setEach("/kubernetes/nodes", "ip-", "/createdAt", "'2020-01-01T00:00:00Z'");
        assertThat(diagnose(NONE))
                .singleElement()
                .extracting(Finding::fix)
                .asString()
                .contains("describe pod")
                .doesNotContain("Just wait", "endpoint");
    }

    @Test
    void aStorageDriversNodePodIsNamedAsSuch() {
        scene.setEach("/kubernetes/pods", "web", "/ready", "false")
                .setEach(
                        "/kubernetes/pods",
                        "web",
                        "/controller",
                        "{kind: DaemonSet, namespace: app, name: ebs-csi-node}");

        assertThat(diagnose(NONE)).extracting(each -> each.rule().text()).containsExactly("csi-node-not-ready");
    }

    @Test
    void anAddonCannotFinishItsUpdateWithoutNodes() {
        scene.setEach("/eks/addons", "coredns", "/status", "updating");
        assertThat(diagnose(NONE)).isEmpty();

        scene.set("/kubernetes/nodes", "[]");
        assertThat(diagnose(NONE)).extracting(each -> each.rule().text()).containsExactly("addon-has-no-nodes");
    }

    @Test
    void aRunningUpdateIsNamed() {
        scene.add(
                "/eks/updates",
                new Update(
                        "u-1",
                        UpdateSubject.CLUSTER,
                        Update.Type.OTHER,
                        Update.State.IN_PROGRESS,
                        Update.Params.NONE,
                        Instant.EPOCH,
                        List.of()));

        assertThat(diagnose(NONE)).extracting(each -> each.rule().text()).containsExactly("update-in-progress");
    }

    private List<Finding> diagnose(Symptoms symptoms) {
        List<Finding> findings = Doctor.diagnose(
                symptoms, new Evidence(scene.snapshot(), Catalog.bundled(), LocalDate.parse("2026-12-25"), null));
        findings.forEach(finding -> RULES.require(finding.rule().text()));
        return findings;
    }
}
