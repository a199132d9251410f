package dev.upshift.sandbox.eks;

import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.ComputePort;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.spec.Fault;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Implements {@link ComputePort} for the sandbox. */
record ModelCompute(EksModel model, Account account, Lifecycles lifecycles, SelfManagedModel selfManaged)
        implements ComputePort {
    @Override
    public Optional<GroupDetail> groupDetail(String nodegroup) {
        return model.call(() ->
                Optional.of(nodegroup).filter(account.nodegroups::containsKey).map(lifecycles::detailOf));
    }

    @Override
    public Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup) {
        return model.call(() ->
                Optional.of(nodegroup).filter(account.nodegroups::containsKey).map(lifecycles::scalingGroupOf));
    }

    @Override
    public void attach(String scalingGroup, TrafficSource source) {
        change(() -> lifecycles.attach(scalingGroup, source));
    }

    @Override
    public List<TemplateDetail> templateDetails(String templateId) {
        return model.call(() -> account.launchTemplates.stream()
                .filter(version -> version.templateId().equals(templateId))
                .map(version -> new Nodegroup.Template(templateId, version.version()))
                .map(template -> account.templateDetails.stream()
                        .filter(known -> known.template().equals(template))
                        .findFirst()
                        .orElse(TemplateDetail.of(template, "", null)))
                .toList());
    }

    @Override
    public List<Machine> unmanagedMachines() {
        return model.call(() -> Stream.concat(
                        account.looseMachines.stream(),
                        account.fleets.values().stream()
                                .flatMap(fleet -> fleet.group().instances().stream()
                                        .map(instance -> new Machine(
                                                instance.id(),
                                                fleet.role(),
                                                fleet.group().name()))))
                .toList());
    }

    @Override
    public Optional<SelfManagedGroup> selfManagedGroup(String name) {
        return model.call(() -> Optional.ofNullable(account.fleets.get(name)).map(AccountResources.Fleet::group));
    }

    /** A target group of pods has every pod, which is all that a check of some pods can see. */
    @Override
    public Set<String> healthyTargets(String targetGroupArn) {
        return model.call(() -> lifecycles
                .instanceTargets(targetGroupArn)
                .orElseGet(() ->
                        account.conditions.has(Fault.TARGETS_UNHEALTHY) ? Set.of() : account.fleet.readyAddresses()));
    }

    @Override
    public void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token) {
        model.call(() -> account.once(token, () -> lifecycles.create(group, detail)));
    }

    @Override
    public void deleteNodegroup(String name) {
        change(() -> lifecycles.deleteGroup(name));
    }

    @Override
    public void deleteFargateProfile(String name) {
        change(() -> lifecycles.deleteProfile(name));
    }

    @Override
    public void configureSelfManagedGroup(String name, long templateVersion, int max, int desired) {
        change(() -> selfManaged.configure(name, templateVersion, max, desired));
    }

    @Override
    public void terminate(String instanceId, boolean shrinks) {
        change(() -> selfManaged.terminate(instanceId, shrinks));
    }

    private void change(Runnable request) {
        model.call(() -> {
            request.run();
            return true;
        });
    }
}
