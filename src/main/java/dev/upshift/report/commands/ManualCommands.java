package dev.upshift.report.commands;

import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Target;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The aws, kubectl and helm commands that do what a step does, as lines for bash or zsh. */
public record ManualCommands(SavedPlan saved, StageId stage, Script script) implements Action.Visitor<Script> {

    /** For a manual step, returns the edit that the user must make, which may not be a shell command. */
    public static List<String> of(SavedPlan saved, Step step, int width) {
        TerraformSettings root = saved.plan().settings().terraform();
        Script script = new Script(saved.plan(), width);
        return (root != null && step.goesThroughTerraform()
                        ? new TerraformCommands(script, root).of(step)
                        : step.action().accept(new ManualCommands(saved, step.stage(), script)))
                .lines();
    }

    /** The commands to run once, before any step's commands. */
    public static List<String> setUp(Plan plan, int width) {
        Script script = new Script(plan, width);
        if (plan.target() instanceof Target.Eks eks && eks.roleArn() != null) {
            script.comment("Run every command with credentials for " + eks.roleArn() + ".");
        }
        return script.run(script.eks("update-kubeconfig").option("--kubeconfig", script.kubeconfig()))
                .lines();
    }

    @Override
    public Script upgradeControlPlane(Action.UpgradeControlPlane action) {
        return moveControlPlane(action.to(), action.force());
    }

    @Override
    public Script rollBackControlPlane(Action.RollBackControlPlane action) {
        return moveControlPlane(action.to(), action.force());
    }

    private Script moveControlPlane(KubeVersion to, boolean force) {
        ShellCommand start = script.eks("update-cluster-version")
                .option("--kubernetes-version", to)
                .flag("--force", force);
        return script.update(start, script.eks("describe-update"));
    }

    @Override
    public Script enableExtendedSupport(Action.EnableExtendedSupport action) {
        return script.update(
                script.eks("update-cluster-config").option("--upgrade-policy", "supportType=EXTENDED"),
                script.eks("describe-update"));
    }

    @Override
    public Script scaleNodegroup(Action.ScaleNodegroup action) {

        if (action.empties()) {
            script.comment("Cordon the nodes of every node group before you drain any:")
                    .run(script.kubectl("cordon").option("--selector", Node.NODEGROUP_LABEL))
                    .run(script.forcedDrain(Label.ofNodegroup(action.nodegroup())));
        }
        Nodegroup.Scaling size = action.to();
        String sizes = "minSize=%d,maxSize=%d,desiredSize=%d".formatted(size.min(), size.max(), size.desired());
        String zones = action.volumeZones().isEmpty() ? "" : ", with one in " + Words.list(action.volumeZones());
        return script.configureGroup(action.nodegroup(), "--scaling-config", sizes)
                .comment("Repeat until it shows " + Words.count(size.desired(), "instance") + zones + ":")
                .run(script.aws("autoscaling", "describe-auto-scaling-groups")
                        .words(
                                "--filters",
                                "Name=tag:eks:cluster-name,Values=" + script.cluster(),
                                "Name=tag:eks:nodegroup-name,Values=" + action.nodegroup())
                        .option("--query", "AutoScalingGroups[].Instances[].[InstanceId,AvailabilityZone]"));
    }

    @Override
    public Script scaleWorkload(Action.ScaleWorkload action) {
        return script.run(script.kubectl(action.workload(), "scale").option("--replicas", action.replicas()));
    }

    @Override
    public Script setFailurePolicy(Action.SetFailurePolicy action) {
        Map<String, String> webhook = new TreeMap<>(
                Map.of("name", action.webhook().name(), "failurePolicy", action.failsClosed() ? "Fail" : "Ignore"));
        return script.run(script.kubectl(action.webhook().configuration(), "patch")
                .option("--patch", Json.MAPPER.writeValueAsString(Map.of("webhooks", List.of(webhook)))));
    }

    @Override
    public Script setInstanceType(Action.SetInstanceType action) {
        ShellCommand start = script.nodegroup("update-nodegroup-version", action.nodegroup());
        return script.updateOfGroup(
                action.nodegroup(),
                action.instanceType() == null
                        ? start.option("--launch-template", shorthand(action.source()))
                        : start.shell(newTemplateVersion(action.source(), "InstanceType=" + action.instanceType())));
    }

    /** Adds the command that creates a launch template version, and returns the option that names that version. */
    private String newTemplateVersion(Nodegroup.Template source, String data) {
        ShellCommand copy = script.aws("ec2", "create-launch-template-version")
                .option("--launch-template-id", source.id())
                .option("--source-version", source.version())
                .option("--launch-template-data", data);
        script.capture("template", copy, "LaunchTemplateVersion.VersionNumber");
        return "--launch-template " + ShellCommand.quote("id=" + source.id()) + ",version=\"$template\"";
    }

    @Override
    public Script reserveCapacity(Action.ReserveCapacity action) {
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

    @Override
    public Script releaseCapacity(Action.ReleaseCapacity action) {
        return script.comment("Run this with $id set to each Capacity Reservation ID in turn:")
                .run(script.aws("ec2", "cancel-capacity-reservation").shell("--capacity-reservation-id \"$id\""));
    }

    @Override
    public Script updateAddon(Action.UpdateAddon action) {
        return new AddonCommands(script).update(action);
    }

    @Override
    public Script adoptAddon(Action.AdoptAddon action) {
        return new AddonCommands(script).adopt(action);
    }

    @Override
    public Script rollNodegroup(Action.RollNodegroup action) {
        ShellCommand start = script.nodegroup("update-nodegroup-version", action.name());
        // With a custom AMI, EKS refuses a version or a release.
        if (action.image() instanceof NodeImage.EksRelease image) {
            start.option("--kubernetes-version", action.to())
                    .option("--release-version", image.release())
                    .option("--launch-template", image.template() == null ? null : shorthand(image.template()));
        } else if (action.image() instanceof NodeImage.CustomTemplate image) {
            start.option("--launch-template", shorthand(image.template()));
        } else if (action.image() instanceof NodeImage.CustomAmi image) {
            start.shell(newTemplateVersion(image.source(), "ImageId=" + image.ami()));
        }
        return script.updateOfGroup(action.name(), start.flag("--force", action.force()));
    }

    static String shorthand(Nodegroup.Template template) {
        return "id=" + template.id() + ",version=" + template.version();
    }

    @Override
    public Script setUpdateConfig(Action.SetUpdateConfig action) {
        UpdateConfig config = action.to();
        String limit = config.maxUnavailablePercentage() == null
                ? "maxUnavailable=" + Objects.requireNonNullElse(config.maxUnavailable(), 1)
                : "maxUnavailablePercentage=" + config.maxUnavailablePercentage();
        String order = config.strategy() == UpdateConfig.Strategy.UNKNOWN
                ? ""
                : ",updateStrategy=" + config.strategy().name();
        return script.configureGroup(action.nodegroup(), "--update-config", limit + order);
    }

    @Override
    public Script restartWorkload(Action.RestartWorkload action) {
        return script.run(script.kubectl(action.workload(), "rollout", "restart"))
                .run(script.kubectl(action.workload(), "rollout", "status"));
    }

    @Override
    public Script awaitNodes(Action.AwaitNodes action) {
        String selector = action.nodes().compute() == Compute.KARPENTER
                ? Node.NODEPOOL_LABEL + "=" + action.nodes().name()
                : Node.COMPUTE_TYPE_LABEL + "=auto";
        return script.comment("Repeat until every node is Ready at " + action.to() + ":")
                .run(script.kubectl("get", "nodes").option("--selector", selector));
    }

    @Override
    public Script handoff(Action.Handoff action) {
        action.edit().forEach(script::instruction);
        return script;
    }

    @Override
    public Script runHook(Action.RunHook action) {
        return script.run(hook(action.hook()));
    }

    private ShellCommand hook(Hook hook) {
        Plan plan = saved.plan();
        return ShellCommand.of(
                        "env",
                        "UPSHIFT_CLUSTER=" + script.cluster(),
                        "UPSHIFT_REGION=" + plan.origin().region(),
                        "UPSHIFT_TARGET=" + plan.to(),
                        "UPSHIFT_PLAN=" + saved.id(),
                        "UPSHIFT_STAGE=" + stage)
                .words(hook.command());
    }

    @Override
    public Script soak(Action.Soak action) {
        return script.comment(
                        "Watch your dashboards and alarms during this wait. If anything breaks, fix it and wait again.")
                .run(ShellCommand.of("sleep", String.valueOf(action.duration().toSeconds())))
                .run(script.kubectl("get", "deployments,statefulsets,daemonsets", "--all-namespaces"));
    }

    @Override
    public Script verify(Action.Verify action) {
        script.run(script.kubectl("version"))
                .run(script.kubectl("get", "nodes"))
                .run(script.kubectl("get", "deployments,statefulsets,daemonsets,pvc,services", "--all-namespaces"));
        RunSettings settings = saved.plan().settings();
        for (HealthUrl health : settings.healthUrls()) {
            script.comment("Expect " + (health.status() == null ? "2xx" : health.status()) + ":")
                    .run(ShellCommand.of("curl", "--silent", "--globoff")
                            .option("--output", "/dev/null")
                            .option("--write-out", "%{http_code}\\n")
                            .words(health.url().toString()));
        }
        settings.healthOrDefaults()
                .checks()
                .forEach(check -> script.comment("Health check " + check.name() + ": " + check.expectation()));
        settings.hooksAt(Hook.Moment.VERIFY).forEach(hook -> script.run(hook(hook)));
        return script;
    }

    @Override
    public Script move(MigrationAction action) {
        return action.accept(new MigrationCommands(script));
    }

    @Override
    public Script canary(CanaryAction action) {
        return action.accept(new CanaryCommands(script));
    }

    @Override
    public Script controllerChange(ControllerChange action) {
        return action.accept(new ControllerCommands(script));
    }
}
