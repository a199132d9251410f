package dev.upshift.run.step.api;

import static java.util.stream.Collectors.joining;

import dev.upshift.check.Phrases;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import java.util.List;

/** What to tell the operator about a failed update: AWS's own code and resources, and what to do about them. */
public final class UpdateFailures {

    private static final String RETRY = "Then apply the plan again, which retries this step.";

    private UpdateFailures() {}

    static Finding beforeRetry(Update update) {
        return Finding.warning("update-retried")
                .keyedBy(update.id())
                .saying(of(update).message() + " Upshift sends it again.", adviceFor(update.errors()));
    }

    public static Problem of(Update update) {
        String ending = update.state() == Update.State.CANCELLED ? "was cancelled" : "failed";
        return of("EKS's update %s of %s %s".formatted(update.id(), update.subject(), ending), update.errors());
    }

    public static Problem of(String whatFailed, List<Issue> errors) {
        return new Problem(Reason.STEP_FAILED, whatFailed + Phrases.reporting(errors), adviceFor(errors) + " " + RETRY);
    }

    private static String adviceFor(List<Issue> errors) {
        return errors.isEmpty()
                ? "EKS gave no reason: look at the cluster's health."
                : errors.stream()
                        .map(error -> adviceFor(error.code()))
                        .distinct()
                        .collect(joining(" "));
    }

    private static String adviceFor(String code) {
        return switch (code) {
            case "PodEvictionFailure" ->
                "A node could not be drained in 15 minutes. Find the budget with no room ('kubectl get pdb -A'), or"
                        + " the pod that two budgets cover or that tolerates every taint. Old nodes may stay cordoned"
                        + " until the roll is retried.";
            case "NodeCreationFailure" ->
                "New nodes did not join in 15 minutes. Look in the Auto Scaling group's activity for lack of capacity"
                        + " or quota, and check the AMI and user data.";
            case "InsufficientFreeAddresses", "IpNotAvailable", "EniLimitReached" ->
                "Free addresses or network interfaces in the subnets, or add a subnet.";
            case "SubnetNotFound", "SecurityGroupNotFound", "VpcIdNotFound" ->
                "Something that the cluster's network settings name is gone: replace it with 'aws eks"
                        + " update-cluster-config'.";
            case "AccessDenied", "OperationNotPermitted", "AddonPermissionFailure" ->
                "Give the cluster's, node group's or add-on's IAM role the permission that the message names.";
            case "ConfigurationConflict", "UnsupportedAddonModification" ->
                "Move the add-on's hand edits into its configuration values, or undo them.";
            case "InsufficientNumberOfReplicas" ->
                "The add-on's pods did not become ready: read their events, and check that nodes have room for them.";
            case "AdmissionRequestDenied" -> "An admission webhook or policy refused EKS's change: exempt the add-on.";
            case "K8sResourceNotFound" -> "Restore the Kubernetes object that the message names.";
            case "ClusterUnreachable" -> "EKS could not reach the API server: check the cluster's health.";
            default -> "Mend what the message names.";
        };
    }
}
