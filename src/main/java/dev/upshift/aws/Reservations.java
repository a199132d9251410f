package dev.upshift.aws;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.model.CapacityReservation;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/** Manages Upshift's capacity reservations, which are identified by their tags. */
record Reservations(Clients clients) {

    List<Reservation> ours() {
        return all().filter(found -> Set.of("active", "pending").contains(AwsFields.text(found.stateAsString())))
                .filter(found -> tag(found, Reservation.CLUSTER_TAG).equals(clients.clusterName()))
                .map(found -> new Reservation(
                        AwsFields.required(found.capacityReservationId(), "the id of a capacity reservation"),
                        AwsFields.text(found.instanceType()),
                        AwsFields.text(found.availabilityZone()),
                        AwsFields.number(found.totalInstanceCount()),
                        tag(found, Reservation.PURPOSE_TAG),
                        requireNonNullElse(found.endDate(), Instant.EPOCH),
                        "pending".equals(found.stateAsString())))
                .toList();
    }

    List<String> openOfOthers() {
        return all().filter(found -> "active".equals(found.stateAsString())
                        && "open".equals(found.instanceMatchCriteriaAsString())
                        && tag(found, Reservation.CLUSTER_TAG).isEmpty())
                .map(found -> AwsFields.text(found.capacityReservationId()))
                .toList();
    }

    private Stream<CapacityReservation> all() {
        return clients
                .ec2(
                        "DescribeCapacityReservations",
                        ec2 -> ec2.describeCapacityReservationsPaginator(request -> {}).capacityReservations().stream()
                                .toList())
                .stream();
    }

    Reservation.Answer create(Reservation.Request wanted, RequestToken token) {
        Tag cluster = Tag.builder()
                .key(Reservation.CLUSTER_TAG)
                .value(clients.clusterName())
                .build();
        Tag purpose = Tag.builder()
                .key(Reservation.PURPOSE_TAG)
                .value(wanted.purpose())
                .build();
        TagSpecification tags = TagSpecification.builder()
                .resourceType("capacity-reservation")
                .tags(cluster, purpose)
                .build();
        try {
            CapacityReservation made = clients.ec2(
                            "CreateCapacityReservation",
                            ec2 -> ec2.createCapacityReservation(request -> request.instanceType(wanted.instanceType())
                                    .instancePlatform("Linux/UNIX")
                                    .availabilityZone(wanted.zone())
                                    .instanceCount(wanted.count())
                                    .instanceMatchCriteria("open")
                                    .endDateType("limited")
                                    .endDate(wanted.endsAt())
                                    .tagSpecifications(tags)
                                    .clientToken(token.value())))
                    .capacityReservation();
            if (made != null && "failed".equals(made.stateAsString())) {
                return new Reservation.Answer(
                        Reservation.Verdict.NO_CAPACITY,
                        null,
                        "EC2 accepted the request, but the capacity reservation failed.");
            }
            return new Reservation.Answer(
                    made != null && "pending".equals(made.stateAsString())
                            ? Reservation.Verdict.PENDING
                            : Reservation.Verdict.AVAILABLE,
                    AwsFields.required(made, "the new reservation").capacityReservationId(),
                    "");
        } catch (PortException e) {
            String said = AwsFailures.cause(e, AwsServiceException.class)
                    .map(AwsFailures::said)
                    .orElse("");
            return new Reservation.Answer(
                    verdictOf(e, said).orElseThrow(() -> e),
                    null,
                    e.permission().isPresent() ? e.problem().message() : said);
        }
    }

    /** EC2 reports insufficient capacity as a server error, so only the error code distinguishes it from an outage. */
    private static Optional<Reservation.Verdict> verdictOf(PortException failure, String said) {
        String code = said.replaceFirst(":.*", "");
        if (failure.kind() == PortException.Kind.DENIED) {
            return Optional.of(Reservation.Verdict.NO_PERMISSION);
        }
        if (code.startsWith("Insufficient") && code.endsWith("Capacity")) {
            return Optional.of(Reservation.Verdict.NO_CAPACITY);
        }
        if (Set.of("InstanceLimitExceeded", "VcpuLimitExceeded", "ReservationCapacityExceeded")
                .contains(code)) {
            return Optional.of(Reservation.Verdict.NO_QUOTA);
        }
        return code.equals("Unsupported") ? Optional.of(Reservation.Verdict.NOT_OFFERED) : Optional.empty();
    }

    private static String tag(CapacityReservation reservation, String key) {
        return reservation.tags().stream()
                .filter(tag -> key.equals(tag.key()))
                .map(Tag::value)
                .findFirst()
                .orElse("");
    }
}
