package dev.upshift.run.step.api;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import java.util.List;

/** Builds messages about pods, such as those that block the deletion of a node group or a Fargate profile. */
public final class PodMessages {
    private PodMessages() {}

    public static Problem refusal(ObjectRef resource, List<Pod> pods) {
        List<Finding> findings = pods.stream()
                .map(Pod::controllerOrSelf)
                .distinct()
                .map(owner -> Finding.blocker(RuleId.PODS_REMAIN)
                        .about(owner)
                        .saying(
                                owner + " still has a pod on " + resource + ".",
                                owner.is(ObjectKind.JOB)
                                        ? "Wait for the Job to finish."
                                        : "Move the workload yourself, or make a plan that moves it."))
                .toList();
        return new Problem(
                Reason.BLOCKED,
                resource + " was not deleted, because EKS would terminate the pods that still run there.",
                "When those pods are gone, apply the plan again.",
                findings);
    }

    public static String names(List<Pod> pods) {
        return Words.some(pods.stream().map(pod -> pod.ref().path()).toList());
    }

    /** Such as "web-1 (ImagePullBackOff)". */
    public static String troubles(List<Pod> pods) {
        return Words.some(pods.stream()
                .map(pod -> pod.name() + (pod.waitingReason() == null ? "" : " (" + pod.waitingReason() + ")"))
                .toList());
    }
}
