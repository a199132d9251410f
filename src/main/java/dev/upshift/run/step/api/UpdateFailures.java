package dev.upshift.run.step.api;

import static java.util.stream.Collectors.joining;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import java.util.List;

/** Builds the message for a failed EKS update: the error codes and resources from AWS, and advice for each code. */
public final class UpdateFailures {

    private static final String RETRY = "Then apply the plan again, which retries this step.";

    private UpdateFailures() {}

    static Finding beforeRetry(Update update) {
        return Finding.warning(RuleId.UPDATE_RETRIED)
                .keyedBy(update.id())
                .saying(of(update).message() + " Upshift is retrying the update.", adviceFor(update.errors()));
    }

    public static Problem of(Update update) {
        String ending = update.state() == Update.State.CANCELLED ? "was cancelled" : "failed";
        return of("EKS update %s of %s %s".formatted(update.id(), update.subject(), ending), update.errors());
    }

    public static Problem of(String whatFailed, List<Issue> errors) {
        return new Problem(Reason.STEP_FAILED, whatFailed + Issue.reporting(errors), adviceFor(errors) + " " + RETRY);
    }

    private static String adviceFor(List<Issue> errors) {
        return errors.isEmpty()
                ? "EKS gave no reason. Check the cluster's health issues."
                : errors.stream()
                        .map(error -> adviceFor(error.code()))
                        .distinct()
                        .collect(joining(" "));
    }

    private static String adviceFor(String code) {
        return switch (code) {
            case "PodEvictionFailure" ->
                "A node could not be drained in 15 minutes. Look for a PodDisruptionBudget (PDB) that "
                        + "allows no disruptions ('kubectl get pdb -A'), a pod that two PDBs cover, or a pod that "
                        + "tolerates every taint. Old nodes may stay cordoned until the node group update is "
                        + "retried.";
            case "NodeCreationFailure" ->
                "New nodes did not join the cluster in 15 minutes. Check the Auto Scaling group's "
                        + "activity history for capacity or quota errors, and check the AMI and user data.";
            case "InsufficientFreeAddresses", "IpNotAvailable", "EniLimitReached" ->
                "Free up IP addresses or network interfaces in the subnets, or add a subnet.";
            case "SubnetNotFound", "SecurityGroupNotFound", "VpcIdNotFound" ->
                "A subnet, security group or VPC in the cluster's network configuration no longer exists."
                        + " Update the configuration with 'aws eks update-cluster-config'.";
            case "AccessDenied", "OperationNotPermitted", "AddonPermissionFailure" ->
                "Give the cluster's, node group's or add-on's IAM role the permission that the message names.";
            case "ConfigurationConflict", "UnsupportedAddonModification" ->
                "Move the manual edits of the add-on into its configuration values, or undo them.";
            case "InsufficientNumberOfReplicas" ->
                "The add-on's pods did not become Ready. Read their events, and check that the nodes have"
                        + " enough capacity for them.";
            case "AdmissionRequestDenied" ->
                "An admission webhook or policy denied the change that EKS made. Exempt the add-on from that "
                        + "webhook or policy.";
            case "K8sResourceNotFound" -> "Restore the Kubernetes object that the message names.";
            case "ClusterUnreachable" -> "EKS could not reach the API server. Check the cluster's health issues.";
            default -> "Fix the problem that the message describes.";
        };
    }
}
