package dev.upshift.observe;

import dev.upshift.model.Source;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.Symptoms;
import dev.upshift.port.ReadPorts;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the data that only a diagnosis needs, such as failed updates and launch failures. */
public record SymptomReader(ReadPorts ports) {
    public Symptoms read(Snapshot snapshot) {
        UpdateHistory history = new UpdateHistory(ports.eks());
        List<String> groups =
                snapshot.eks().nodegroups().stream().map(Nodegroup::name).toList();
        List<UpdateSubject> subjects = Stream.concat(
                        groups.stream().map(UpdateSubject::nodegroup),
                        snapshot.eks().addons().stream().map(addon -> UpdateSubject.addon(addon.name())))
                .toList();
        try (Reads reads = Reads.of(ports)) {
            Supplier<List<Update>> failed = reads.start(
                    Source.Type.UPDATES,
                    () -> reads.each(
                            subjects,
                            subject -> history.of(subject).stream()
                                    .filter(update -> update.type() != Update.Type.CONFIG_UPDATE)
                                    .reduce((earlier, later) -> later)
                                    .filter(Update::hasFailed)
                                    .stream()));
            Supplier<List<ScalingGroup>> scaling = reads.start(
                    Source.Type.SCALING_GROUPS,
                    () -> reads.each(groups, name -> ports.autoScaling().scalingGroup(name).stream()));
            Supplier<List<Reservation>> reservations = reads.start(Source.Type.RESERVATIONS, ports.ec2()::reservations);
            Function<String, Stream<String>> ifTemporary = name ->
                    ports
                            .eks()
                            .groupDetail(name)
                            .filter(GroupDetail::hasTemporaryTag)
                            .map(GroupDetail::nodegroup)
                            .stream();
            Supplier<List<String>> temporary =
                    reads.start(Source.Type.NODEGROUPS, () -> reads.each(groups, ifTemporary));
            Set<String> endpoints = snapshot.cluster().subnetIds().stream()
                    .findFirst()
                    .filter(subnet ->
                            snapshot.kubernetes().pods().stream().anyMatch(pod -> pod.isStarting() || pod.cannotPull()))
                    .flatMap(subnet -> reads.attempt(
                            Source.of(Source.Type.VPC_ENDPOINTS),
                            () -> ports.ec2().vpcEndpoints(subnet)))
                    .orElse(null);
            return new Symptoms(
                    failed.get(), scaling.get(), reservations.get(), endpoints, temporary.get(), reads.unread());
        }
    }
}
