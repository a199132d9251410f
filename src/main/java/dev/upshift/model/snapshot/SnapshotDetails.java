package dev.upshift.model.snapshot;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.Service;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a snapshot that is needed only to move workloads and upgrade controllers. It has its own list of sources
 * that could not be read, so that a missing permission affects no other command.
 *
 * @param fargateLogging Fargate's log router is set up
 * @param mappedRoles the ARNs in the {@code aws-auth} ConfigMap
 * @param addonSchemas of the installed add-on versions
 * @param note as Upshift's Lease has it: the unfinished plan, and which values are Upshift's own temporary changes
 */
public record SnapshotDetails(
        List<CronJob> cronJobs,
        List<Service> services,
        boolean fargateLogging,
        List<String> mappedRoles,
        List<GroupDetail> groups,
        List<TemplateDetail> templates,
        List<Machine> machines,
        List<SelfManagedGroup> scalingGroups,
        List<AddonSchema> addonSchemas,
        List<UnreadableSource> unread,
        @Nullable ControllerState controllers,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ScalingGroupSettings> scalingGroupSettings,
        @Nullable String note) {
    /** The details of a snapshot that was taken without them. */
    public static final SnapshotDetails UNKNOWN = new SnapshotDetails(
            List.of(),
            List.of(),
            false,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Stream.of(
                            Source.Type.CRON_JOBS,
                            Source.Type.SERVICES,
                            Source.Type.FARGATE_LOGGING,
                            Source.Type.AWS_AUTH,
                            Source.Type.GROUP_DETAILS,
                            Source.Type.TEMPLATE_DETAILS,
                            Source.Type.MACHINES,
                            Source.Type.INSTALLATIONS)
                    .map(type -> new UnreadableSource(
                            Source.of(type), "The snapshot does not contain this data. Take a new snapshot.", null))
                    .toList(),
            null,
            List.of(),
            null);

    public ControllerState controllersOrNone() {
        return controllers == null ? ControllerState.NONE : controllers;
    }

    public Optional<GroupDetail> group(String name) {
        return groups.stream().filter(group -> group.nodegroup().equals(name)).findFirst();
    }

    /** Empty if the node group's Auto Scaling group was not read. */
    public Optional<ScalingGroupSettings> scalingGroupOf(String nodegroup) {
        return scalingGroupSettings.stream()
                .filter(settings -> settings.nodegroup().equals(nodegroup))
                .findFirst();
    }

    public List<UnreadableSource> unreadOf(Source.Type... types) {
        return unread.stream()
                .filter(entry -> List.of(types).contains(entry.source().type()))
                .toList();
    }
}
