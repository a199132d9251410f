package dev.upshift.report.commands;

import dev.upshift.kube.mapping.CanaryManifest;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The commands that move pods, and create or delete the node groups and Fargate profiles that they run in. */
record MigrationCommands(Script script) implements MigrationAction.MoveVisitor<Script> {
    private static final String NODE = "\"$node\"";

    @Override
    public Script setCanary(MigrationAction.SetCanary action) {
        ObjectRef ref = action.canary().ref();
        if (!action.present()) {
            return script.run(script.kubectl(ref, "delete"));
        }
        return script.run(script.kubectl("create", "--filename=-")
                        .shell("<<< "
                                + ShellCommand.quote(
                                        CanaryManifest.of(action.canary()).toString())))
                .run(script.kubectl(ref, "rollout", "status"));
    }

    @Override
    public Script setPace(MigrationAction.SetPace action) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.withObject("/spec/strategy/rollingUpdate")
                .putPOJO("maxUnavailable", action.to().maxUnavailable().asIntOrString())
                .putPOJO("maxSurge", action.to().maxSurge().asIntOrString());
        return patch(action.workload(), patch);
    }

    @Override
    public Script moveWorkload(MigrationAction.MoveWorkload action) {
        ObjectRef ref = action.workload();
        boolean cron = ref.is(ObjectKind.CRON_JOB);
        if (!action.handedOff()) {
            PlacementPatch placement = action.siting();
            ObjectNode patch = Json.MAPPER.createObjectNode();
            ObjectNode template = patch.withObject(cron ? "/spec/jobTemplate/spec/template" : "/spec/template");
            if (placement.platform() != null) {
                template.withObject("/metadata/annotations")
                        .put(
                                PlacementPatch.ANNOTATION,
                                placement.platform() == PlacementPatch.Platform.EC2 ? PlacementPatch.EC2_VALUE : null);
            }
            Optional.ofNullable(placement.unpin()).ifPresent(label -> {
                script.comment(
                        "If " + label + " is in the node affinity, edit the affinity instead of applying this patch.");
                template.withObject("/spec/nodeSelector").putNull(label.key());
            });
            Optional.ofNullable(placement.pin())
                    .ifPresent(
                            label -> template.withObject("/spec/nodeSelector").put(label.key(), label.value()));
            patch(ref, patch);
        }
        return cron && !action.handedOff()
                ? script
                : script.run(cron ? script.kubectl(ref, "describe") : script.kubectl(ref, "rollout", "status"))
                        .run(script.kubectl("get", "pods,endpointslices", "--output=wide")
                                .option("--namespace", ref.namespace()));
    }

    @Override
    public Script annotateAddon(MigrationAction.AnnotateAddon action) {
        String edit = action.platform() == PlacementPatch.Platform.EC2 ? "add %s: ec2 to %s" : "remove %s from %s";
        return script.capture("version", script.addon("describe-addon", action.name()), "addon.addonVersion")
                .run(script.addon("describe-addon", action.name())
                        .option("--query", "addon.configurationValues")
                        .option("--output", "text")
                        .savedTo("values"))
                .comment("In the file, " + edit.formatted(PlacementPatch.ANNOTATION, action.path())
                        + ". If the add-on has a role, add --service-account-role-arn. Then:")
                .update(
                        script.addon("update-addon", action.name())
                                .shell("--addon-version \"$version\"")
                                .option("--resolve-conflicts", "PRESERVE")
                                .option("--configuration-values", "file://values"),
                        script.eks("describe-update").option("--addon-name", action.name()));
    }

    @Override
    public Script deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return script.comment("Continue only if this lists no pods:")
                .run(script.kubectl("get", "pods", "--all-namespaces")
                        .option("--selector", FargateProfile.POD_LABEL + "=" + action.name()))
                .run(script.aws("eks", "delete-fargate-profile")
                        .option("--cluster-name", script.cluster())
                        .option("--fargate-profile-name", action.name()))
                .run(script.waiter("fargate-profile-deleted").option("--fargate-profile-name", action.name()));
    }

    @Override
    public Script createNodegroup(MigrationAction.CreateNodegroup action) {
        boolean custom = action.amiType().isCustom();
        ShellCommand create = script.nodegroup("create-nodegroup", action.name())
                .option("--cli-input-json", "file://group.json")
                .option("--ami-type", custom ? null : action.amiType())
                .option("--kubernetes-version", custom ? null : action.version())
                .option("--release-version", action.release())
                .option(
                        "--launch-template",
                        action.launchTemplate() == null ? null : ManualCommands.shorthand(action.launchTemplate()));
        if (!action.instanceTypes().isEmpty()) {
            create.shell("--instance-types").words(action.instanceTypes());
        }
        script.saveGroup(action.like(), "tags", "scalingConfig", "updateConfig", "nodeRepairConfig", "warmPoolConfig")
                .comment("Remove the fields that are null from the file. Then:")
                .run(create)
                .run(script.waiter("nodegroup-active").option("--nodegroup-name", action.name()));
        return attach(action.name(), action.trafficSources());
    }

    Script attach(String nodegroup, List<TrafficSource> sources) {
        if (!sources.isEmpty()) {
            captureScalingGroup(nodegroup);
        }
        for (TrafficSource source : sources) {
            List<String> words = source.attachArguments();
            script.run(script.aws("autoscaling", words.get(0))
                    .words(words.subList(1, words.size()))
                    .shell("--auto-scaling-group-name \"$asg\""));
        }
        return script;
    }

    private Script captureScalingGroup(String nodegroup) {
        return script.capture(
                "asg",
                script.nodegroup("describe-nodegroup", nodegroup),
                "nodegroup.resources.autoScalingGroups[0].name");
    }

    @Override
    public Script setCordon(MigrationAction.SetCordon action) {
        if (!action.cordoned()) {
            script.comment("Do this only for nodes that you cordoned and that still exist. Also remove the label "
                    + Node.UNBALANCED_LABEL + ".");
        }
        ShellCommand command = script.kubectl(action.cordoned() ? "cordon" : "uncordon");
        Optional<String> selector = action.pool() instanceof DrainTarget.Managed group
                ? Optional.of(Label.ofNodegroup(group.name()).toString())
                : CanaryCommands.selectorOf(action.pool());
        return selector.isPresent()
                ? script.run(command.option("--selector", selector.get()))
                : script.comment("Run this with $node set to each of " + action.pool() + ":")
                        .run(command.shell(NODE));
    }

    @Override
    public Script setFrozen(MigrationAction.SetFrozen action) {
        if (!action.frozen()) {
            return script.comment("Run this only if the node group still exists:")
                    .configureGroup(
                            action.nodegroup(),
                            "--scaling-config",
                            "minSize=" + action.minSize() + ",maxSize=" + action.maxSize());
        }
        ShellCommand describe =
                script.aws("autoscaling", "describe-auto-scaling-groups").shell("--auto-scaling-group-names \"$asg\"");
        String sizes = "--scaling-config \"minSize=$size,maxSize=$((size > 0 ? size : 1)),desiredSize=$size\"";
        return captureScalingGroup(action.nodegroup())
                .capture("size", describe, "AutoScalingGroups[0].DesiredCapacity")
                .updateOfGroup(
                        action.nodegroup(),
                        script.nodegroup("update-nodegroup-config", action.nodegroup())
                                .shell(sizes));
    }

    @Override
    public Script setScalingGroup(MigrationAction.SetScalingGroup action) {
        ShellCommand update = script.aws("autoscaling", "update-auto-scaling-group")
                .option("--auto-scaling-group-name", action.name())
                .option("--max-size", action.maxSize());
        return !action.grows()
                ? script.run(update)
                : script.comment(
                                "Set $template to the ID of the Auto Scaling group's launch template, and $size to one more than its desired capacity:")
                        .run(update.shell("--desired-capacity \"$size\"")
                                .shell("--launch-template \"LaunchTemplateId=$template,Version="
                                        + action.templateVersion() + "\""));
    }

    @Override
    public Script drainNodes(MigrationAction.DrainNodes action) {
        Optional<String> selector = CanaryCommands.selectorOf(action.pool());
        selector.ifPresent(nodes -> script.run(script.kubectl("get", "nodes").option("--selector", nodes)));
        String staying = action.pool() instanceof DrainTarget.ChosenForCanary
                ? " Use --pod-selector to leave out the pods that cannot move to the canary."
                : "";
        script.comment("Run this with $node set to " + (action.first() == null ? "each" : action.first()) + " of "
                        + (selector.isPresent() ? "those nodes" : action.pool())
                        + " in turn. If a Deployment's only pod is on the node, move it first with rollout restart. Before the next node, wait for every pod to be Ready."
                        + staying)
                .run(script.kubectl("label", "node").shell(NODE).words(Node.UNBALANCED_LABEL + "=true"))
                .run(script.kubectl("drain").shell(NODE).words("--ignore-daemonsets"));
        if (!action.losses().isEmpty()) {
            script.comment("Add --force or --delete-emptydir-data only for "
                    + Words.list(
                            action.losses().stream().map(ObjectRef::toString).toList()) + ".");
        }
        if (action.pool() instanceof DrainTarget.Drifted) {
            return script.comment("Karpenter terminates the instance of a node that is deleted:")
                    .run(script.kubectl("delete", "node").shell(NODE));
        }
        return action.pool() instanceof DrainTarget.Outdated
                ? script.comment(
                                "Set $id to the node's instance ID. For the last node, use --should-decrement-desired-capacity instead:")
                        .run(script.aws("autoscaling", "terminate-instance-in-auto-scaling-group")
                                .shell("--instance-id \"$id\"")
                                .flag("--no-should-decrement-desired-capacity", true))
                : script;
    }

    @Override
    public Script deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return script.comment("Continue only if its nodes run only DaemonSet pods:")
                .describeNodesOf(action.name())
                .run(script.nodegroup("delete-nodegroup", action.name()))
                .comment("Repeat until the node group is not found:")
                .run(script.nodegroup("describe-nodegroup", action.name()).option("--query", "nodegroup.status"));
    }

    private Script patch(ObjectRef workload, ObjectNode patch) {
        return script.run(script.kubectl(workload, "patch")
                .option("--type", "merge")
                .option("--patch", Json.MAPPER.writeValueAsString(patch)));
    }
}
