package dev.upshift.observe;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.Service;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.port.ReadPorts;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads the details that are needed only to move workloads and upgrade controllers. It skips those that do not apply to
 * this cluster.
 */
record SnapshotDetailsReader(ReadPorts ports, Reads reads, Catalog catalog) {
    SnapshotDetails read(Snapshot snapshot) {
        Snapshot.Eks eks = snapshot.eks();
        boolean hasFargate = !eks.fargateProfiles().isEmpty();
        boolean hasUnmanaged = snapshot.kubernetes().nodes().stream()
                .anyMatch(node -> node.compute() == Compute.SELF_MANAGED || node.compute() == Compute.KARPENTER);

        Supplier<List<CronJob>> cronJobs = reads.start(Source.Type.CRON_JOBS, ports.kube()::cronJobs);
        Supplier<ControllerState> controllers =
                reads.later(() -> new ControllerReader(ports, reads, catalog).read(snapshot, cronJobs));
        Supplier<Optional<String>> noted = reads.later(this::note);

        Supplier<List<Service>> services = reads.start(Source.Type.SERVICES, ports.kube()::services);
        Supplier<List<String>> roles =
                reads.start(Source.Type.AWS_AUTH, hasUnmanaged ? ports.kube()::mappedRoles : List::of);
        Supplier<List<Machine>> machines =
                reads.start(Source.Type.MACHINES, hasUnmanaged ? ports.ec2()::unmanagedMachines : List::of);
        Supplier<List<GroupDetail>> groups = reads.start(
                Source.Type.GROUP_DETAILS,
                () -> reads.each(eks.nodegroups(), group -> ports.eks().groupDetail(group.name()).stream()));
        Supplier<List<ScalingGroupSettings>> attached = reads.later(() -> scalingGroupSettingsOf(eks));
        List<TemplateDetail> templates = reads.eachSource(
                Source.Type.TEMPLATE_DETAILS,
                eks.launchTemplates().stream()
                        .map(LaunchTemplateVersion::templateId)
                        .distinct()
                        .toList(),
                id -> ports.ec2().templateDetails(id).stream());
        List<SelfManagedGroup> scalingGroups = scalingGroupsOf(machines.get());
        List<AddonSchema> schemas = schemasOf(hasFargate ? eks.addons() : List.of());
        boolean logging = hasFargate
                && reads.attempt(Source.of(Source.Type.FARGATE_LOGGING), ports.kube()::hasFargateLogging)
                        .orElse(false);
        List<CronJob> jobs = cronJobs.get();
        List<Service> fronts = services.get();
        List<String> mapped = roles.get();
        List<GroupDetail> details = groups.get();
        ControllerState state = controllers.get();
        List<ScalingGroupSettings> settings = attached.get();
        String note = noted.get().orElse(null);
        // The list of sources that could not be read is complete only after all reads have finished.
        return new SnapshotDetails(
                jobs,
                fronts,
                logging,
                mapped,
                details,
                templates,
                machines.get(),
                scalingGroups,
                schemas,
                reads.unread(),
                state,
                settings,
                note);
    }

    private Optional<String> note() {
        return reads.attempt(Source.of(Source.Type.LOCK), NoteReader.of(ports)::text)
                .filter(text -> !text.isBlank());
    }

    private List<AddonSchema> schemasOf(List<Addon> addons) {
        return reads.each(
                addons,
                addon -> reads
                        .attempt(
                                Source.of(Source.Type.ADDON_SCHEMA, addon.name()),
                                () -> ports.eks().addonSchema(addon.name(), addon.version()))
                        .stream());
    }

    private List<SelfManagedGroup> scalingGroupsOf(List<Machine> machines) {
        List<String> names = machines.stream()
                .flatMap(machine -> Stream.ofNullable(machine.scalingGroup()))
                .distinct()
                .sorted()
                .toList();
        return reads.eachSource(
                Source.Type.MACHINES, names, name -> ports.autoScaling().selfManagedGroup(name).stream());
    }

    private List<ScalingGroupSettings> scalingGroupSettingsOf(Snapshot.Eks eks) {
        return reads.eachSource(
                Source.Type.SCALING_GROUPS,
                eks.nodegroups().stream().map(Nodegroup::name).toList(),
                name -> ports.autoScaling().scalingGroupSettings(name).stream());
    }
}
