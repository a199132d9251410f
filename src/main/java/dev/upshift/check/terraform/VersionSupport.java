package dev.upshift.check.terraform;

import dev.upshift.catalog.SupportCalendar;
import dev.upshift.check.versions.AmazonLinux2;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import dev.upshift.policy.SkewPolicy;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies the version rules of {@code check} to the versions that a Terraform plan sets. */
record VersionSupport(TerraformPlan plan, SupportCalendar calendar) {

    Stream<Finding> check() {
        return Stream.of(
                        plan.all(ResourceKind.CLUSTER)
                                .flatMap(cluster -> newVersionOf(cluster).flatMap(calendar::beyond).stream()),
                        remaining(ResourceKind.NODEGROUP).flatMap(group -> amazonLinux2(group).stream()),
                        remaining(ResourceKind.ADDON).flatMap(addon -> kubeProxySkew(addon).stream()))
                .flatMap(Function.identity());
    }

    private Stream<Resource> remaining(ResourceKind kind) {
        return plan.all(kind).filter(resource -> resource.managed() && resource.effect() != Effect.DESTROY);
    }

    /** A node group that stays at its version keeps working, so that is only a warning. */
    private Optional<Finding> amazonLinux2(Resource group) {
        if (group.after(Attribute.AMI_TYPE)
                .filter(type -> new AmiType(type.text()).isAmazonLinux2())
                .isEmpty()) {
            return Optional.empty();
        }
        KubeVersion last = calendar.lastAmazonLinux2();
        Optional<Resource> cluster = plan.clusterOf(group);
        // A node group without a version gets that of its cluster.
        boolean fails = group.changes()
                && versionOf(group)
                        .or(() -> cluster.flatMap(VersionSupport::versionOf))
                        .filter(last::isBefore)
                        .isPresent();
        if (!fails
                && cluster.flatMap(VersionSupport::newVersionOf)
                        .filter(last::isBefore)
                        .isEmpty()) {
            return Optional.empty();
        }
        Finding.Builder finding = Finding.of(RuleId.AMAZON_LINUX_2, fails ? Severity.BLOCKER : Severity.WARNING);
        String effect = fails
                ? " EKS would refuse this node group, after any change of the control plane."
                : " This node group cannot follow the control plane.";
        return Optional.of(
                PlanRule.about(finding, group, Attribute.AMI_TYPE)
                        .at(last.next())
                        .saying(
                                AmazonLinux2.summary(group.address(), last) + effect,
                                "EKS cannot change a node group's AMI type. Add a node group with an AL2023 or Bottlerocket ami_type, and retire this one, before you upgrade."));
    }

    private Optional<Finding> kubeProxySkew(Resource addon) {
        Resource cluster = plan.clusterOf(addon).orElse(null);
        if (cluster == null
                || addon.value(Attribute.ADDON_NAME)
                        .filter(name -> DefaultAddon.KUBE_PROXY.is(name.text()))
                        .isEmpty()) {
            return Optional.empty();
        }
        Value shown = addon.after(Attribute.ADDON_VERSION).orElse(null);
        KubeVersion proxy = Optional.ofNullable(shown)
                .flatMap(Value::asVersion)
                .map(Version::asKubeVersion)
                .orElse(null);
        KubeVersion server = versionOf(cluster).orElse(null);
        if (proxy == null || server == null) {
            return Optional.empty();
        }
        boolean isSet = addon.effect() == Effect.CREATE
                || addon.shift(Attribute.ADDON_VERSION).isPresent();
        boolean violates = isSet
                ? !SkewPolicy.allows(server, proxy)
                : newVersionOf(cluster).isPresent() && SkewPolicy.isTooOld(proxy, server);
        if (!violates) {
            return Optional.empty();
        }
        return Optional.of(PlanRule.about(Finding.blocker(RuleId.KUBE_PROXY_SKEW), addon, Attribute.ADDON_VERSION)
                .saying(
                        "%s would have the version %s with a control plane at %s, which the version skew policy does not allow."
                                .formatted(
                                        addon.address(),
                                        shown,
                                        cluster.after(Attribute.VERSION).orElseThrow()),
                        "Set a version of kube-proxy that matches the control plane."));
    }

    private static Optional<KubeVersion> versionOf(Resource resource) {
        return resource.after(Attribute.VERSION).flatMap(Value::asKubeVersion);
    }

    private static Optional<KubeVersion> newVersionOf(Resource cluster) {
        return cluster.shift(Attribute.VERSION).flatMap(shift -> shift.to().asKubeVersion());
    }
}
