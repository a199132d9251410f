package dev.upshift.model.snapshot;

import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroup;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data that a diagnosis needs besides a snapshot.
 *
 * @param failedUpdates of each node group and add-on, the last change of version, if it failed
 * @param vpcEndpoints missing unless a pod is slow to start, which is when they matter
 * @param temporaryGroups the node groups with the tag of a canary
 */
public record Symptoms(
        List<Update> failedUpdates,
        List<ScalingGroup> scalingGroups,
        List<Reservation> reservations,
        @Nullable Set<String> vpcEndpoints,
        List<String> temporaryGroups,
        List<UnreadableSource> unread) {
    public static final Symptoms NOT_IN_SNAPSHOT = new Symptoms(
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of(),
            Stream.of(Source.Type.UPDATES, Source.Type.SCALING_GROUPS, Source.Type.RESERVATIONS)
                    .map(type -> new UnreadableSource(
                            Source.of(type),
                            "A snapshot does not contain failed updates, instances or Capacity Reservations.",
                            null))
                    .toList());

    public Optional<Update> failureOf(UpdateSubject subject) {
        return failedUpdates.stream()
                .filter(update -> update.subject().equals(subject))
                .findFirst();
    }

    public Optional<Issue> errorOf(UpdateSubject subject, String code) {
        return failureOf(subject).stream()
                .flatMap(update -> update.errors().stream())
                .filter(issue -> issue.code().equals(code))
                .findFirst();
    }

    public Optional<ScalingGroup> scalingGroupOf(String nodegroup) {
        return scalingGroups.stream()
                .filter(group -> group.nodegroup().equals(nodegroup))
                .findFirst();
    }
}
