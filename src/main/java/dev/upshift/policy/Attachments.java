package dev.upshift.policy;

import static dev.upshift.model.Words.quoted;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports what is lost with a node group's Auto Scaling group, with the commands that copy it to another. */
public record Attachments(Cluster cluster, ScalingGroupSettings old) {
    private static final String ANOTHER_GROUP = "NODEGROUP";

    public static Finding unread(String nodegroup, String why) {
        return Finding.warning(RuleId.SCALING_GROUP_UNREAD)
                .about(NodeSet.nodegroup(nodegroup).ref())
                .saying(
                        "The Auto Scaling group of node group %s could not be read, so load balancers and settings on it may be lost when it is deleted. %s"
                                .formatted(nodegroup, why),
                        "Allow autoscaling:DescribeAutoScalingGroups and plan from the live cluster, or look at the Auto Scaling group yourself.");
    }

    /**
     * A blocker if a load balancer or target group would be left with none of the cluster's node groups.
     *
     * @param replacement the node group that takes over the pods, if one is known
     */
    public Optional<Finding> beforeDeleting(List<ScalingGroupSettings> others, @Nullable String replacement) {
        List<TrafficSource> orphans = old.trafficSources().stream()
                .filter(source -> others.stream()
                        .noneMatch(other -> !other.nodegroup().equals(old.nodegroup())
                                && other.trafficSources().contains(source)))
                .toList();
        if (orphans.isEmpty()) {
            return Optional.empty();
        }
        String to =
                replacement == null ? "another node group, in place of " + ANOTHER_GROUP : "node group " + replacement;
        Stream<String> commands =
                orphans.stream().map(TrafficSource::attachArguments).map(this::command);
        return Optional.of(Finding.blocker(RuleId.LOAD_BALANCER_ATTACHED)
                .about(ref())
                .saying(
                        "The Auto Scaling group of node group %s (%s) is attached to %s, and no other node group is. Deleting it would deregister its instances from them."
                                .formatted(old.nodegroup(), old.name(), joined(orphans)),
                        "Detach what is no longer needed. Attach the rest to " + to + ":"
                                + script(replacement, commands)));
    }

    public Optional<Finding> carriedOver(String replacement) {
        return old.trafficSources().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Finding.warning(RuleId.LOAD_BALANCER_CARRIED_OVER)
                                .about(ref())
                                .saying(
                                        "The plan attaches node group %s to %s, as the Auto Scaling group %s is now."
                                                .formatted(replacement, joined(old.trafficSources()), old.name()),
                                        "If Terraform or another tool made the attachment, point it at the new Auto Scaling group afterwards."));
    }

    /** A warning that lists all else that goes with the group. */
    public Optional<Finding> leftBehind(@Nullable String replacement) {
        List<String> items = new ArrayList<>();
        old.tags().forEach(tag -> items.add("tag " + tag.key() + "=" + tag.value()));
        old.suspendedProcesses().forEach(process -> items.add("suspended process " + process));
        old.lifecycleHooks()
                .forEach(hook -> items.add("lifecycle hook " + hook.name()
                        + (hook.hasMetadata() ? " (add its --notification-metadata yourself)" : "")));
        new TreeMap<>(old.options()).forEach((flag, value) -> items.add(flag + " " + value));
        items.addAll(old.others());
        if (items.isEmpty()) {
            return Optional.empty();
        }
        List<String> commands = Stream.concat(
                        old.tags().stream().map(this::tagCommand), commands().map(this::command))
                .toList();
        String byHand = old.others().isEmpty()
                ? ""
                : "If you still need %s, create the same on the new Auto Scaling group before the old one is deleted. "
                        .formatted(joined(old.others()));
        String lead = replacement == null
                ? "To copy these to another node group, in place of " + ANOTHER_GROUP + ":"
                : "To copy these to node group " + replacement + ", once it exists:";
        return Optional.of(Finding.warning(RuleId.SCALING_GROUP_SETTINGS)
                .about(ref())
                .saying(
                        "These are on the Auto Scaling group of node group %s (%s), and are deleted with it: %s."
                                .formatted(old.nodegroup(), old.name(), joined(items)),
                        commands.isEmpty() ? byHand.strip() : byHand + lead + script(replacement, commands.stream())));
    }

    public Optional<Finding> incomplete() {
        return old.denied().isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.of(RuleId.SCALING_GROUP_UNREAD, Severity.INFO)
                        .about(ref())
                        .saying(
                                "The Auto Scaling group of node group %s may have lifecycle hooks, scaling policies or scheduled actions that could not be read."
                                        .formatted(old.nodegroup()),
                                "Allow " + joined(old.denied()) + " to have them listed."));
    }

    private Stream<List<String>> commands() {
        List<List<String>> commands = new ArrayList<>();
        if (!old.suspendedProcesses().isEmpty()) {
            List<String> words = new ArrayList<>(List.of("suspend-processes", "--scaling-processes"));
            words.addAll(old.suspendedProcesses());
            commands.add(words);
        }
        if (!old.options().isEmpty()) {
            List<String> words = new ArrayList<>(List.of("update-auto-scaling-group"));
            new TreeMap<>(old.options()).forEach((flag, value) -> words.addAll(List.of(flag, value)));
            commands.add(words);
        }
        old.lifecycleHooks().forEach(hook -> commands.add(hookArguments(hook)));
        return commands.stream();
    }

    private static List<String> hookArguments(ScalingGroupSettings.LifecycleHook hook) {
        List<String> words = new ArrayList<>(List.of(
                "put-lifecycle-hook",
                "--lifecycle-hook-name",
                hook.name(),
                "--lifecycle-transition",
                hook.transition(),
                "--heartbeat-timeout",
                Integer.toString(hook.heartbeatSeconds()),
                "--default-result",
                hook.defaultResult()));
        Optional.ofNullable(hook.targetArn()).ifPresent(arn -> words.addAll(List.of("--notification-target-arn", arn)));
        Optional.ofNullable(hook.roleArn()).ifPresent(arn -> words.addAll(List.of("--role-arn", arn)));
        return words;
    }

    /** JSON and not the CLI's shorthand, which cannot hold every value. The group's name goes in outside the quotes. */
    private String tagCommand(ScalingGroupSettings.Tag tag) {
        String rest = Json.MAPPER
                .createObjectNode()
                .put("ResourceType", "auto-scaling-group")
                .put("Key", tag.key())
                .put("Value", tag.value())
                .put("PropagateAtLaunch", tag.propagateAtLaunch())
                .toString()
                .substring(1);
        return "aws autoscaling create-or-update-tags" + region() + " --tags " + quoted("[{\"ResourceId\":\"")
                + "\"$asg\"" + quoted("\"," + rest + "]");
    }

    private String command(List<String> arguments) {
        return "aws autoscaling " + arguments.stream().map(Words::quoted).collect(Collectors.joining(" ")) + region()
                + " --auto-scaling-group-name \"$asg\"";
    }

    /** Each command on a line of its own, after one that finds the name of the node group's Auto Scaling group. */
    private String script(@Nullable String nodegroup, Stream<String> commands) {
        String lookup =
                "asg=$(aws eks describe-nodegroup%s --cluster-name %s --nodegroup-name %s --query 'nodegroup.resources.autoScalingGroups[0].name' --output text)"
                        .formatted(
                                region(),
                                quoted(cluster.name()),
                                nodegroup == null ? ANOTHER_GROUP : quoted(nodegroup));
        return Stream.concat(Stream.of(lookup), commands)
                .map(line -> "\n    " + line)
                .collect(Collectors.joining());
    }

    private String region() {
        return " --region " + quoted(cluster.region());
    }

    private ObjectRef ref() {
        return NodeSet.nodegroup(old.nodegroup()).ref();
    }

    private static String joined(List<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
