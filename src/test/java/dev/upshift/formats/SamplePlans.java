package dev.upshift.formats;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.settings.Timeout;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.StrategyEstimate;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.store.Json;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A plan with one of everything that a plan can hold. It is for files and reports, and would not pass the validator. */
public final class SamplePlans {
    public static final KubeVersion FROM = KubeVersion.parse("1.32");
    public static final KubeVersion TO = KubeVersion.parse("1.33");
    public static final Nodegroup.Template TEMPLATE = new Nodegroup.Template("lt-0abc", 3);

    private SamplePlans() {}

    public static Plan everything() {
        List<Step> steps = new ArrayList<>();
        actions()
                .forEach((name, action) -> steps.add(new Step(
                        new StepId("1.33/" + name),
                        new StageId("1.33"),
                        steps.isEmpty()
                                ? List.of()
                                : List.of(steps.get(steps.size() - 1).id()),
                        "The reason for " + name + ".",
                        action instanceof Action.RollNodegroup ? "Pods are evicted." : null,
                        Duration.ofMinutes(10),
                        action instanceof Action.UpgradeControlPlane ? "A rollback to 1.31 ends here." : null,
                        action,
                        Map.of())));
        return with(steps);
    }

    public static Plan with(List<Step> steps) {
        return new Plan(
                Plan.Operation.UPGRADE,
                new Target.Eks("shop", "eu-west-1", "prod", null),
                TO,
                Strategy.LOCKSTEP,
                steps,
                List.of(new TemporaryChange(
                        new StepId("1.33/widen"), List.of(new StepId("1.33/general")), new StepId("1.33/narrow"))),
                List.of(new Consent(Consent.Kind.FORCE_NODEGROUP, "gpu")),
                List.of(
                        new StrategyEstimate(Strategy.LOCKSTEP, 12, 6, Duration.ofMinutes(150), null),
                        new StrategyEstimate(Strategy.SKEW, 9, 6, Duration.ofMinutes(95), "no image is named for gpu")),
                List.of(Finding.warning(new RuleId("single-replica"))
                        .about(ObjectRef.of("Deployment", "shop", "cart"))
                        .saying("Deployment shop/cart has one replica.", "Run two.")),
                List.of(new UnreadableSource(Source.of(Source.Type.QUOTAS), "denied", "servicequotas:GetServiceQuota")),
                new RunSettings(
                        Map.of(Limit.NODEGROUPS, 2),
                        Map.of(Timeout.AUTO_MODE, Duration.ofMinutes(90)),
                        List.of(new HealthUrl(URI.create("http://127.0.0.1:1/healthz?deep=1&x=2"), 204)),
                        List.of(new Hook("smoke", Hook.Moment.VERIFY, List.of("true"), Duration.ofMinutes(5))),
                        List.of()),
                origin(),
                new Baseline(
                        List.of(ObjectRef.of("Deployment", "shop", "cart")),
                        List.of(),
                        List.of(),
                        Map.of(),
                        List.of()));
    }

    private static Origin origin() {
        return new Origin(
                "shop",
                "arn:aws:eks:eu-west-1:111122223333:cluster/shop",
                Instant.parse("2025-03-01T08:00:00Z"),
                Instant.parse("2026-12-01T09:30:00.123Z"),
                FROM,
                List.of(new Origin.Group("gpu", FROM, AmiType.CUSTOM, 0, 4, 6, UpdateConfig.EKS_DEFAULT, TEMPLATE)),
                List.of("batch"),
                List.of(new Origin.Kubelets(NodeSet.nodegroup("gpu"), FROM, FROM, List.of())),
                List.of(new Origin.InstalledAddon("coredns", Version.parse("v1.11.4-eksbuild.2"), false)),
                List.of(),
                null);
    }

    private static Map<String, Action> actions() {
        NodeSet selfManaged = NodeSet.all(Compute.SELF_MANAGED);
        Map<String, Action> actions = new LinkedHashMap<>();
        actions.put(
                "notify",
                new Action.RunHook(new Hook(
                        "notify", Hook.Moment.BEFORE_STAGE, List.of("echo", "it's $time"), Duration.ofMinutes(5))));
        actions.put(
                "adopt",
                new Action.AdoptAddon(
                        DefaultAddon.COREDNS,
                        Version.parse("v1.11.4-eksbuild.14"),
                        List.of(setting("corefile", ".:53 {\n    ready\n}\n"), setting("env.A", "it's")),
                        List.of("volumes.extra"),
                        "arn:aws:iam::111122223333:role/dns"));
        actions.put("control-plane", new Action.UpgradeControlPlane(TO, true));
        actions.put(
                "ebs", new Action.UpdateAddon("aws-ebs-csi-driver", Version.parse("v1.45.0-eksbuild.2"), List.of()));
        actions.put(
                "cni",
                new Action.UpdateAddon(
                        "vpc-cni", Version.parse("v1.20.1-eksbuild.1"), List.of(setting("env.WARM_IP_TARGET", "5"))));
        actions.put(
                "widen",
                new Action.SetUpdateConfig("general", new UpdateConfig(3, null, UpdateConfig.Strategy.DEFAULT)));
        actions.put("general", roll("general", new NodeImage.EksRelease("1.33.5-20261026", TEMPLATE)));
        actions.put(
                "narrow",
                new Action.SetUpdateConfig("general", new UpdateConfig(null, 25, UpdateConfig.Strategy.MINIMAL)));
        actions.put(
                "gpu", new Action.RollNodegroup("gpu", TO, new NodeImage.CustomAmi("ami-0123abcd", TEMPLATE), true));
        actions.put("edge", roll("edge", new NodeImage.CustomTemplate(TEMPLATE)));
        actions.put("restart", new Action.RestartWorkload(ObjectRef.of("Deployment", "batch", "report"), TO));
        actions.put("auto", new Action.AwaitNodes(NodeSet.all(Compute.AUTO_MODE), TO));
        actions.put(
                "handoff",
                new Action.Handoff(
                        Owner.OPERATOR,
                        new Goal.KubeletsAt(selfManaged, TO),
                        List.of("# Replace the self-managed nodes.")));
        actions.put(
                "verify",
                new Action.Verify(List.of(
                        new Goal.ControlPlaneAt(TO),
                        new Goal.AddonAt("vpc-cni", Version.parse("v1.20.1-eksbuild.1")))));
        return actions;
    }

    private static Action roll(String group, NodeImage image) {
        return new Action.RollNodegroup(group, TO, image, false);
    }

    private static AddonSetting setting(String path, String value) {
        return new AddonSetting(path, Json.MAPPER.valueToTree(value));
    }
}
