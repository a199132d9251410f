package dev.upshift.app;

import dev.upshift.model.CapacityReport;
import dev.upshift.model.Snapshot;
import dev.upshift.model.aws.Reservation;
import dev.upshift.model.aws.TypeOffering;
import dev.upshift.policy.Headroom;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Asks EC2 whether instances could start now, in the only way that it answers: by reserving them for a moment. */
public record Probing(Ports ports, Snapshot snapshot, CapacityReport survey) {
    /** How long a probe that a crash leaves behind is meant to last. */
    private static final Duration LIFE = Duration.ofMinutes(10);

    /** Each pair once, though several groups may share it. */
    public List<TypeOffering> places() {
        return survey.entries().stream()
                .flatMap(entry -> entry.zones().stream()
                        .map(zone -> new TypeOffering(entry.type().name(), zone)))
                .distinct()
                .toList();
    }

    public CapacityReport probe() {
        List<String> leftovers = ports.ec2().reservations().stream()
                .filter(held -> held.purpose().equals(Reservation.PROBE))
                .map(Reservation::id)
                .toList();
        leftovers.forEach(ports.ec2()::cancelReservation);
        return new CapacityReport(
                survey.entries(), places().stream().map(this::probe).toList(), leftovers, survey.unread());
    }

    private CapacityReport.Probe probe(TypeOffering place) {
        // Instances that run already would fill the reservation, and prove nothing.
        int count = 1 + Headroom.running(place.instanceType(), place.zone(), snapshot);
        Reservation.Request request = new Reservation.Request(
                place.instanceType(),
                place.zone(),
                count,
                Reservation.PROBE,
                ports.clock().now().plus(LIFE));
        Reservation.Answer answer =
                ports.ec2().reserve(request, new RequestToken(UUID.randomUUID().toString()));
        Optional.ofNullable(answer.id()).ifPresent(ports.ec2()::cancelReservation);
        return new CapacityReport.Probe(place.instanceType(), place.zone(), answer.verdict(), answer.detail());
    }
}
