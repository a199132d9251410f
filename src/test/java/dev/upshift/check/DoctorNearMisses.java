package dev.upshift.check;

import static dev.upshift.check.NearMissTest.GENERAL;
import static dev.upshift.check.NearMissTest.NODES;
import static dev.upshift.check.NearMissTest.PODS;
import static dev.upshift.check.NearMissTest.of;
import static dev.upshift.check.NearMissTest.shop;
import static dev.upshift.check.NearMissTest.update;

import dev.upshift.check.doctor.Doctor;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.snapshot.Symptoms;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The cases of {@link NearMissTest} for the blockers of {@code doctor}. */
final class DoctorNearMisses {
    private static final Symptoms NONE = new Symptoms(List.of(), List.of(), List.of(), null, List.of(), List.of());

    private DoctorNearMisses() {}

    static Stream<Arguments> ofDoctor() {
        return Stream.of(
                of(
                        RuleId.NO_QUOTA,
                        fault -> failed(
                                shop(),
                                GENERAL,
                                "NodeCreationFailure",
                                fault ? "VcpuLimitExceeded" : "InsufficientInstanceCapacity")),
                of(
                        RuleId.NODES_DID_NOT_JOIN,
                        fault -> failed(
                                shop(),
                                GENERAL,
                                "NodeCreationFailure",
                                fault ? "Instances failed to join" : "VcpuLimitExceeded")),
                of(
                        RuleId.ADDON_CONFLICT,
                        fault -> failed(
                                shop().setEach("/eks/addons", "coredns", "/status", "update-failed"),
                                UpdateSubject.addon("coredns"),
                                fault ? "ConfigurationConflict" : "AccessDenied",
                                "")),
                of(
                        RuleId.EVICTION_BLOCKED,
                        fault -> failed(
                                shop().setEach(NODES, "", "/cordoned", "true")
                                        .set("/kubernetes/budgets/0/disruptionsAllowed", fault ? "0" : "1"),
                                GENERAL,
                                "PodEvictionFailure",
                                "")),
                of(
                        RuleId.POD_UNSCHEDULABLE,
                        fault -> Doctor.diagnose(
                                NONE,
                                waiting(fault ? "Unschedulable" : "SchedulingGated")
                                        .setEach(PODS, "web", "/node", "null")
                                        .evidence())),
                of(
                        RuleId.SLOW_IMAGE_PULL,
                        fault -> Doctor.diagnose(
                                NONE,
                                waiting(fault ? "ImagePullBackOff" : "ContainerCreating")
                                        .evidence())),
                of(
                        RuleId.CSI_NODE_NOT_READY,
                        fault -> Doctor.diagnose(
                                NONE,
                                waiting(fault ? "ImagePullBackOff" : "ContainerCreating")
                                        .setEach(
                                                PODS,
                                                "web",
                                                "/controller",
                                                "{kind: DaemonSet, namespace: app, name: ebs-csi-node}")
                                        .evidence())));
    }

    private static List<Finding> failed(Scene scene, UpdateSubject subject, String code, String message) {
        Update update = update(
                subject, Update.Type.OTHER, Update.State.FAILED, Instant.EPOCH, new Issue(code, message, List.of()));
        return Doctor.diagnose(
                new Symptoms(List.of(update), List.of(), List.of(), null, List.of(), List.of()), scene.evidence());
    }

    private static Scene waiting(String reason) {
        return shop().setEach(PODS, "web", "/ready", "false").setEach(PODS, "web", "/waitingReason", reason);
    }
}
