package dev.upshift.sandbox.eks;

import static java.util.Comparator.comparing;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.InstanceType;
import dev.upshift.model.aws.LaunchTemplateVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Subnet;
import dev.upshift.model.aws.VcpuQuota;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.RequestToken;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The model's EC2, SSM and Service Quotas APIs. */
record ModelEc2(EksModel model, Account account, Machines machines, NodegroupModel groups) implements Ec2Port {

    @Override
    public List<Subnet> subnets(Collection<String> ids) {
        return model.call(() -> machines.subnets(ids));
    }

    @Override
    public List<InstanceType> instanceTypes(Collection<String> names) {
        return model.call(() -> names.stream()
                .distinct()
                .sorted()
                .flatMap(name -> machines.instanceType(name).stream())
                .toList());
    }

    @Override
    public List<LaunchTemplateVersion> launchTemplateVersions(String templateId) {
        return model.call(() -> versionsOf(templateId));
    }

    @Override
    public Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version) {
        return model.call(() ->
                groups.recommendedRelease(amiType, version).map(release -> new AmiRelease(amiType, version, release)));
    }

    @Override
    public List<VcpuQuota> vcpuQuotas(Set<QuotaKey> quotas) {
        return model.call(() -> quotas.stream()
                .filter(key -> key.quotaClass().code(key.market()).isPresent())
                .sorted(comparing(QuotaKey::quotaClass).thenComparing(QuotaKey::market))
                .map(key -> machines.quota(key.quotaClass(), key.market()))
                .toList());
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersion(
            Nodegroup.Template source, String imageId, String description, RequestToken token) {
        return model.call(() -> {
            long made = Long.parseLong(account.once(token, () -> Long.toString(copy(source, imageId, description))));
            return machines.templateVersion(new Nodegroup.Template(source.id(), made))
                    .orElseThrow();
        });
    }

    private long copy(Nodegroup.Template source, String imageId, String description) {
        LaunchTemplateVersion original = machines.templateVersion(source)
                .orElseThrow(() -> Refusals.notFound("version " + source.version() + " of " + source.id()));
        long number = 1
                + versionsOf(source.id()).stream()
                        .mapToLong(LaunchTemplateVersion::version)
                        .max()
                        .orElseThrow();
        account.launchTemplates.add(
                new LaunchTemplateVersion(source.id(), number, description, imageId, original.instanceType()));
        return number;
    }

    private List<LaunchTemplateVersion> versionsOf(String templateId) {
        return account.launchTemplates.stream()
                .filter(version -> version.templateId().equals(templateId))
                .toList();
    }
}
