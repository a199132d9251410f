package dev.upshift.report.commands;

import dev.upshift.model.Durations;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Action;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The commands that make and undo temporary changes. */
record TemporaryChangeCommands(Script script) {
    Script scale(Action.ScaleNodegroup action) {
        String selector = Node.NODEGROUP_LABEL + "=" + action.nodegroup();
        if (action.empties()) {
            script.comment("Cordon the nodes of every node group before you drain any:")
                    .run(script.kubectl("cordon").option("--selector", Node.NODEGROUP_LABEL))
                    .run(script.kubectl(
                                    "drain",
                                    "--ignore-daemonsets",
                                    "--delete-emptydir-data",
                                    "--disable-eviction",
                                    "--force")
                            .option("--selector", selector));
        }
        Nodegroup.Scaling size = action.to();
        return script.updateOfGroup(
                        action.nodegroup(),
                        script.nodegroup("update-nodegroup-config", action.nodegroup())
                                .option(
                                        "--scaling-config",
                                        "minSize=%d,maxSize=%d,desiredSize=%d"
                                                .formatted(size.min(), size.max(), size.desired())))
                .comment("Repeat until it shows " + Words.count(size.desired(), "instance")
                        + (action.volumeZones().isEmpty()
                                ? ":"
                                : ", with one in " + Words.list(action.volumeZones()) + ":"))
                .run(script.aws("autoscaling", "describe-auto-scaling-groups")
                        .words(List.of(
                                "--filters",
                                "Name=tag:eks:cluster-name,Values=" + script.cluster(),
                                "Name=tag:eks:nodegroup-name,Values=" + action.nodegroup()))
                        .option("--query", "AutoScalingGroups[].Instances[].[InstanceId,AvailabilityZone]"));
    }

    Script scale(Action.ScaleWorkload action) {
        return script.run(script.kubectl("scale", ManualCommands.kindAndName(action.workload()))
                .option("--namespace", action.workload().namespace())
                .option("--replicas", action.replicas()));
    }

    Script setFailurePolicy(Action.SetFailurePolicy action) {
        Map<String, String> webhook = new TreeMap<>(
                Map.of("name", action.webhook().name(), "failurePolicy", action.failsClosed() ? "Fail" : "Ignore"));
        return script.run(script.kubectl(
                        "patch", ManualCommands.kindAndName(action.webhook().configuration()))
                .option("--patch", Json.MAPPER.writeValueAsString(Map.of("webhooks", List.of(webhook)))));
    }

    Script setInstanceType(Action.SetInstanceType action) {
        Nodegroup.Template source = action.source();
        String version = Long.toString(source.version());
        if (action.instanceType() != null) {
            script.capture(
                    "template",
                    script.aws("ec2", "create-launch-template-version")
                            .option("--launch-template-id", source.id())
                            .option("--source-version", source.version())
                            .option("--launch-template-data", "InstanceType=" + action.instanceType()),
                    "LaunchTemplateVersion.VersionNumber");
            version = "\"$template\"";
        }
        return script.updateOfGroup(
                action.nodegroup(),
                script.nodegroup("update-nodegroup-version", action.nodegroup())
                        .shell("--launch-template " + ShellCommand.quote("id=" + source.id()) + ",version=" + version));
    }

    Script reserve(Action.ReserveCapacity action) {
        script.comment(
                "Set $end to a time " + Durations.roughly(action.lasts()) + " from now, and note each reservation ID:");
        new TreeMap<>(action.countByZone())
                .forEach((zone, count) -> script.run(script.aws("ec2", "create-capacity-reservation")
                        .option("--instance-type", action.instanceType())
                        .option("--instance-platform", "Linux/UNIX")
                        .option("--availability-zone", zone)
                        .option("--instance-count", count)
                        .option("--end-date-type", "limited")
                        .shell("--end-date \"$end\"")));
        return script;
    }

    Script release() {
        return script.comment("Run this with $id set to each Capacity Reservation ID in turn:")
                .run(script.aws("ec2", "cancel-capacity-reservation").shell("--capacity-reservation-id \"$id\""));
    }
}
