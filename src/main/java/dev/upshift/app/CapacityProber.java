package dev.upshift.app;

import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.snapshot.CapacityReport;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.Headroom;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Tests whether EC2 could launch instances now. The only way to find out is to reserve them for a moment. */
public record CapacityProber(Ports ports, Snapshot snapshot, CapacityReport report) {
    /** How long a probe that a crash leaves behind is meant to last. */
    private static final Duration LIFE = Duration.ofMinutes(10);

    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);
    private static final int MOST_LOOKS = 40;

    /** Each pair once, though several groups may share it. */
    public List<TypeOffering> offerings() {
        return report.entries().stream()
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
                report.entries(), offerings().stream().map(this::probe).toList(), leftovers, report.unread());
    }

    private CapacityReport.Probe probe(TypeOffering offering) {
        // Instances that run already would fill the reservation, and prove nothing.
        int count = 1 + Headroom.running(offering.instanceType(), offering.zone(), snapshot);
        Reservation.Request request = new Reservation.Request(
                offering.instanceType(),
                offering.zone(),
                count,
                Reservation.PROBE,
                ports.clock().now().plus(LIFE));
        Reservation.Answer answer =
                ports.ec2().reserve(request, new RequestToken(UUID.randomUUID().toString()));
        String id = answer.id();
        Reservation.Verdict verdict = answer.verdict();
        if (id != null) {
            try {
                verdict = verdict == Reservation.Verdict.PENDING ? outcomeOf(id) : verdict;
            } finally {
                if (verdict != Reservation.Verdict.NO_CAPACITY) {
                    ports.ec2().cancelReservation(id);
                }
            }
        }
        boolean failedLater = id != null && verdict == Reservation.Verdict.NO_CAPACITY;
        return new CapacityReport.Probe(
                offering.instanceType(),
                offering.zone(),
                verdict,
                failedLater ? "EC2 accepted the request, but the capacity reservation then failed." : answer.detail());
    }

    /** A reservation that has failed is no longer listed, but a new one can also take a moment to appear. */
    private Reservation.Verdict outcomeOf(String id) {
        boolean seen = false;
        for (int look = 0; look < MOST_LOOKS; look++) {
            ports.clock().sleep(BETWEEN_LOOKS);
            Optional<Reservation> held = ports.ec2().reservations().stream()
                    .filter(one -> one.id().equals(id))
                    .findFirst();
            if (held.isPresent() && !held.get().pending()) {
                return Reservation.Verdict.AVAILABLE;
            }
            if (held.isEmpty() && seen) {
                return Reservation.Verdict.NO_CAPACITY;
            }
            seen |= held.isPresent();
        }
        return Reservation.Verdict.PENDING;
    }
}
