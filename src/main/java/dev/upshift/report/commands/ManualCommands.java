package dev.upshift.report.commands;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.report.layout.Wrapper;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The aws, kubectl and helm commands that do what a step does, as lines for bash or zsh. */
public final class ManualCommands implements Action.Visitor<List<String>> {
    private final SavedPlan saved;
    private final String stage;
    private final int width;
    private final Script script;

    private ManualCommands(SavedPlan saved, String stage, int width) {
        this.saved = saved;
        this.stage = stage;
        this.width = width;
        this.script = new Script(saved.plan(), width);
    }

    /** For a manual step, returns the edit that the user must make, which may not be a shell command. */
    public static List<String> of(SavedPlan saved, Step step, int width) {
        TerraformSettings root = saved.plan().settings().terraform();
        if (root != null && step.goesThroughTerraform()) {
            return new TerraformCommands(new Script(saved.plan(), width), root)
                    .of(step)
                    .lines();
        }
        return step.action().accept(new ManualCommands(saved, step.stage(), width));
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
    public List<String> upgradeControlPlane(Action.UpgradeControlPlane action) {
        return moveControlPlane(action.to(), action.force());
    }

    @Override
    public List<String> rollBackControlPlane(Action.RollBackControlPlane action) {
        return moveControlPlane(action.to(), action.force());
    }

    private List<String> moveControlPlane(KubeVersion to, boolean force) {
        ShellCommand start = script.eks("update-cluster-version")
                .option("--kubernetes-version", to)
                .flag("--force", force);
        return script.update(start, script.eks("describe-update")).lines();
    }

    @Override
    public List<String> enableExtendedSupport(Action.EnableExtendedSupport action) {
        return script.update(
                        script.eks("update-cluster-config").option("--upgrade-policy", "supportType=EXTENDED"),
                        script.eks("describe-update"))
                .lines();
    }

    @Override
    public List<String> scaleNodegroup(Action.ScaleNodegroup action) {
        return new TemporaryChangeCommands(script).scale(action).lines();
    }

    @Override
    public List<String> scaleWorkload(Action.ScaleWorkload action) {
        return new TemporaryChangeCommands(script).scale(action).lines();
    }

    @Override
    public List<String> setFailurePolicy(Action.SetFailurePolicy action) {
        return new TemporaryChangeCommands(script).setFailurePolicy(action).lines();
    }

    @Override
    public List<String> setInstanceType(Action.SetInstanceType action) {
        return new TemporaryChangeCommands(script).setInstanceType(action).lines();
    }

    @Override
    public List<String> reserveCapacity(Action.ReserveCapacity action) {
        return new TemporaryChangeCommands(script).reserve(action).lines();
    }

    @Override
    public List<String> releaseCapacity(Action.ReleaseCapacity action) {
        return new TemporaryChangeCommands(script).release().lines();
    }

    @Override
    public List<String> updateAddon(Action.UpdateAddon action) {
        return new AddonCommands(script).update(action).lines();
    }

    @Override
    public List<String> adoptAddon(Action.AdoptAddon action) {
        return new AddonCommands(script).adopt(action).lines();
    }

    @Override
    public List<String> rollNodegroup(Action.RollNodegroup action) {
        ShellCommand start = script.nodegroup("update-nodegroup-version", action.name());
        // With a custom AMI, EKS refuses a version or a release.
        if (action.image() instanceof NodeImage.EksRelease image) {
            start.option("--kubernetes-version", action.to())
                    .option("--release-version", image.release())
                    .option("--launch-template", image.template() == null ? null : shorthand(image.template()));
        } else if (action.image() instanceof NodeImage.CustomTemplate image) {
            start.option("--launch-template", shorthand(image.template()));
        } else if (action.image() instanceof NodeImage.CustomAmi image) {
            ShellCommand copy = script.aws("ec2", "create-launch-template-version")
                    .option("--launch-template-id", image.source().id())
                    .option("--source-version", image.source().version())
                    .option("--launch-template-data", "ImageId=" + image.ami());
            script.capture("template", copy, "LaunchTemplateVersion.VersionNumber");
            start.shell("--launch-template "
                    + ShellCommand.quote("id=" + image.source().id()) + ",version=\"$template\"");
        }
        return script.updateOfGroup(action.name(), start.flag("--force", action.force()))
                .lines();
    }

    static String shorthand(Nodegroup.Template template) {
        return "id=" + template.id() + ",version=" + template.version();
    }

    @Override
    public List<String> setUpdateConfig(Action.SetUpdateConfig action) {
        UpdateConfig config = action.to();
        String pace = config.maxUnavailablePercentage() == null
                ? "maxUnavailable=" + Objects.requireNonNullElse(config.maxUnavailable(), 1)
                : "maxUnavailablePercentage=" + config.maxUnavailablePercentage();
        String order = config.strategy() == UpdateConfig.Strategy.UNKNOWN
                ? ""
                : ",updateStrategy=" + config.strategy().name();
        return script.updateOfGroup(
                        action.nodegroup(),
                        script.nodegroup("update-nodegroup-config", action.nodegroup())
                                .option("--update-config", pace + order))
                .lines();
    }

    @Override
    public List<String> restartWorkload(Action.RestartWorkload action) {
        ObjectRef workload = action.workload();
        for (String verb : List.of("restart", "status")) {
            script.run(
                    script.kubectl("rollout", verb, kindAndName(workload)).option("--namespace", workload.namespace()));
        }
        return script.lines();
    }

    static String kindAndName(ObjectRef object) {
        return object.kind().toLowerCase(Locale.ROOT) + "/" + object.name();
    }

    @Override
    public List<String> awaitNodes(Action.AwaitNodes action) {
        return script.comment("Repeat until every node is Ready at " + action.to() + ":")
                .run(script.kubectl("get", "nodes")
                        .option(
                                "--selector",
                                action.nodes().compute() == Compute.KARPENTER
                                        ? Node.NODEPOOL_LABEL + "="
                                                + action.nodes().name()
                                        : Node.COMPUTE_TYPE_LABEL + "=auto"))
                .lines();
    }

    @Override
    public List<String> handoff(Action.Handoff action) {
        // Sentences wrap. Commands and lines of configuration must stay as they are.
        return action.edit().stream()
                .flatMap(line -> line.matches("\\p{Lu}.*") ? Wrapper.wrap(line, width).stream() : Stream.of(line))
                .toList();
    }

    @Override
    public List<String> runHook(Action.RunHook action) {
        return script.run(hook(action.hook())).lines();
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
    public List<String> verify(Action.Verify action) {
        script.run(script.kubectl("version"))
                .run(script.kubectl("get", "nodes"))
                .run(script.kubectl("get", "deployments,statefulsets,daemonsets,pvc,services", "--all-namespaces"));
        RunSettings settings = saved.plan().settings();
        for (HealthUrl health : settings.healthUrls()) {
            script.comment("Expect " + (health.status() == null ? "2xx" : health.status()) + ":")
                    .run(ShellCommand.of("curl", "--silent", "--globoff")
                            .option("--output", "/dev/null")
                            .option("--write-out", "%{http_code}\\n")
                            .words(List.of(health.url().toString())));
        }
        settings.hooksAt(Hook.Moment.VERIFY).forEach(hook -> script.run(hook(hook)));
        return script.lines();
    }

    @Override
    public List<String> move(MigrationAction action) {
        return action.accept(new MigrationCommands(script)).lines();
    }

    @Override
    public List<String> controllerChange(ControllerChange action) {
        return action.accept(new ControllerCommands(script)).lines();
    }
}
