package dev.upshift.check.doctor;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Symptoms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Diagnoses why a node group has no new nodes. EKS gives one code for every cause; Auto Scaling's activities tell them
 * apart.
 */
record LaunchTrouble(Symptoms symptoms, Evidence evidence) {
    private static final Set<String> LAUNCH_ISSUES = Set.of(
            "AsgInstanceLaunchFailures", "InstanceLimitExceeded", "InsufficientFreeAddresses", "NodeCreationFailure");
    private static final Pattern QUOTA = Pattern.compile(
            "VcpuLimitExceeded|InstanceLimitExceeded|vCPU (capacity|limit)|MaxSpotInstanceCountExceeded",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern CAPACITY = Pattern.compile(
            "InsufficientInstanceCapacity|UnfulfillableCapacity|not have sufficient|no Spot capacity",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern ADDRESSES =
            Pattern.compile("InsufficientFreeAddresses|not enough free addresses", Pattern.CASE_INSENSITIVE);

    Stream<Finding> findings() {
        return evidence.snapshot().eks().nodegroups().stream().flatMap(group -> judge(group).stream());
    }

    private Optional<Finding> judge(Nodegroup group) {
        Optional<Issue> failedUpdate = symptoms.errorOf(UpdateSubject.nodegroup(group.name()), "NodeCreationFailure");
        Optional<ScalingGroup> scaling = symptoms.scalingGroupOf(group.name());
        long inService = scaling.stream()
                .flatMap(found -> found.instances().stream())
                .filter(instance -> instance.state() == ScalingGroup.State.IN_SERVICE)
                .count();
        boolean updating = evidence.snapshot().eks().isUpdating(UpdateSubject.nodegroup(group.name()));
        boolean wantsMore = failedUpdate.isPresent()
                || updating
                || inService < group.scaling().desired();
        List<String> messages = new ArrayList<>();
        if (wantsMore) {
            scaling.ifPresent(found -> messages.addAll(found.launchFailures()));
        }
        failedUpdate.ifPresent(issue -> messages.add(issue.message()));
        group.healthIssues().stream()
                .filter(issue -> LAUNCH_ISSUES.contains(issue.code()))
                .forEach(issue -> messages.add(issue.toString()));
        if (!messages.isEmpty()) {
            Function<Pattern, Optional<String>> naming =
                    cause -> messages.stream().filter(cause.asPredicate()).findFirst();
            return naming.apply(QUOTA)
                    .map(words -> noQuota(group, words))
                    .or(() -> naming.apply(CAPACITY).map(words -> noCapacity(group, words)))
                    .or(() -> naming.apply(ADDRESSES).map(words -> noAddresses(group, words)))
                    .or(() -> Optional.of(notJoined(group, Severity.BLOCKER, "AWS says: " + messages.get(0))));
        }
        long ready = evidence.nodesOf(NodeSet.nodegroup(group.name())).stream()
                .filter(Node::ready)
                .count();
        if (inService <= ready || !evidence.snapshot().wasRead(Source.Type.NODES)) {
            return Optional.empty();
        }
        String counts = "It has %d instances in service and %d Ready nodes. A new instance takes a few minutes.";
        return Optional.of(notJoined(group, Severity.WARNING, counts.formatted(inService, ready)));
    }

    private Finding noQuota(Nodegroup group, String words) {
        return Finding.blocker(RuleId.NO_QUOTA)
                .about(group.ref())
                .saying(
                        "Node group " + group.name() + " cannot launch instances within the account's quota. AWS says: "
                                + words,
                        "'upshift capacity show' shows the quota and its usage. Request a quota increase, or plan again with --minimal-surge "
                                + group.name() + ".");
    }

    private Finding noCapacity(Nodegroup group, String words) {
        return Finding.blocker(RuleId.NO_CAPACITY)
                .about(group.ref())
                .saying(
                        "EC2 has no capacity for node group " + group.name() + ". AWS says: " + words,
                        "'upshift capacity probe' shows whether capacity is available again. Then apply the plan again, or plan with --reserve-surge "
                                + group.name() + ".");
    }

    private static Finding noAddresses(Nodegroup group, String words) {
        return Finding.blocker(RuleId.SURGE_ADDRESSES)
                .about(group.ref())
                .saying(
                        "A subnet of node group " + group.name() + " has no free IP addresses for new nodes. AWS says: "
                                + words,
                        "'upshift check' names the subnet. Free up IP addresses there, or plan again with --minimal-surge "
                                + group.name() + ".");
    }

    private static Finding notJoined(Nodegroup group, Severity severity, String evidence) {
        return Finding.of(RuleId.NODES_DID_NOT_JOIN, severity)
                .about(group.ref())
                .saying(
                        "New instances of node group " + group.name() + " have not become Ready nodes. " + evidence,
                        "Read an instance's boot log with 'aws ec2 get-console-output --instance-id ID'. Check the AMI, the user data, the node role's access entry, and the route to the API server.");
    }
}
