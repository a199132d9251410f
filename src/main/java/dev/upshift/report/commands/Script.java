package dev.upshift.report.commands;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.kube.Label;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.report.layout.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Commands and comments about one cluster. Each command names the cluster, so none depends on a current context. */
final class Script {
    private final Plan plan;
    private final int width;
    private final List<String> lines = new ArrayList<>();

    Script(Plan plan, int width) {
        this.plan = plan;
        this.width = width;
    }

    Script run(ShellCommand command) {
        lines.addAll(command.lines(width));
        return this;
    }

    Script comment(String prose) {
        Wrapper.wrap(prose, width - 2).forEach(line -> lines.add("# " + line));
        return this;
    }

    /** Sentences wrap. Commands and lines of configuration must stay as they are. */
    void instruction(String line) {
        lines.addAll(line.matches("\\p{Lu}.*") ? Wrapper.wrap(line, width) : List.of(line));
    }

    List<String> lines() {
        return List.copyOf(lines);
    }

    String cluster() {
        return plan.origin().clusterName();
    }

    Direction direction() {
        return plan.direction();
    }

    String kubeconfig() {
        return cluster() + ".kubeconfig";
    }

    ShellCommand aws(String service, String operation) {
        return ShellCommand.of("aws", service, operation)
                .option("--region", plan.origin().region())
                .option("--profile", plan.target() instanceof Target.Eks eks ? eks.profile() : null);
    }

    /** For a call on the cluster itself. */
    ShellCommand eks(String operation) {
        return aws("eks", operation).option("--name", cluster());
    }

    ShellCommand nodegroup(String operation, String name) {
        return aws("eks", operation).option("--cluster-name", cluster()).option("--nodegroup-name", name);
    }

    ShellCommand addon(String operation, String name) {
        return aws("eks", operation).option("--cluster-name", cluster()).option("--addon-name", name);
    }

    ShellCommand kubectl(String... words) {
        return ShellCommand.of("kubectl").option("--kubeconfig", kubeconfig()).words(words);
    }

    /** Deletes the pods, whatever their PodDisruptionBudgets allow. */
    ShellCommand forcedDrain(Label nodes) {
        return kubectl("drain", "--ignore-daemonsets", "--delete-emptydir-data", "--disable-eviction", "--force")
                .option("--selector", nodes);
    }

    /** Runs a verb on one object, in its namespace if it has one. */
    ShellCommand kubectl(ObjectRef object, String... verb) {
        return kubectl(verb).words(kindAndName(object)).option("--namespace", object.namespace());
    }

    static String kindAndName(ObjectRef object) {
        return object.kind().toLowerCase(Locale.ROOT) + "/" + object.name();
    }

    /** Keeps one field of an AWS answer in a variable. */
    Script capture(String variable, ShellCommand call, String query) {
        return run(call.option("--query", query).option("--output", "text").assignedTo(variable));
    }

    /**
     * Starts an update and follows it. The stock waiters cannot tell a failed update from one that succeeded.
     *
     * @param describe {@code describe-update}, naming the update's node group or add-on
     */
    Script update(ShellCommand start, ShellCommand describe) {
        return capture("update", start, "update.id")
                .comment("Repeat until the status is Successful:")
                .run(describe.shell("--update-id \"$update\"").option("--query", "update.[status,errors]"));
    }

    Script updateOfGroup(String name, ShellCommand start) {
        return update(start, eks("describe-update").option("--nodegroup-name", name));
    }

    Script describeNodesOf(String nodegroup) {
        return run(kubectl("describe", "nodes").option("--selector", Label.ofNodegroup(nodegroup)));
    }

    Script configureGroup(String name, String option, String value) {
        return updateOfGroup(name, nodegroup("update-nodegroup-config", name).option(option, value));
    }

    /** Saves the fields that every copy of a node group takes over, and the others that are named. */
    Script saveGroup(String name, String... others) {
        String query = Stream.concat(
                        Stream.of("subnets", "nodeRole", "labels", "taints", "capacityType"), Stream.of(others))
                .map(field -> field + ":" + field)
                .collect(Collectors.joining(",", "nodegroup.{", "}"));
        return run(nodegroup("describe-nodegroup", name)
                .option("--query", query)
                .option("--output", "json")
                .savedTo("group.json"));
    }

    /** One of the AWS CLI's waiters, for a resource of this cluster. */
    ShellCommand waiter(String name) {
        return aws("eks", "wait").words(name).option("--cluster-name", cluster());
    }
}
