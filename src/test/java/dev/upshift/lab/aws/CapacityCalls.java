package dev.upshift.lab.aws;

import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.spec.Blueprint;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** EC2's calls about offerings, reservations and endpoints. */
record CapacityCalls(Account account, Ec2Port.Writer ec2) {

    List<ObjectNode> offerings(List<String> patterns) {
        return Trees.each(
                ec2.offerings(patterns),
                offering -> Trees.object("instanceType", offering.instanceType(), "location", offering.zone()));
    }

    /** Their unused places are in the quotas' use already, which the front shows as instances. */
    List<ObjectNode> reservations() {
        return Trees.each(
                ec2.reservations(),
                held -> Trees.object(
                                "tagSet",
                                List.of(
                                        tag(Reservation.CLUSTER_TAG, account.cluster()),
                                        tag(Reservation.PURPOSE_TAG, held.purpose())))
                        .put("capacityReservationId", held.id())
                        .put("instanceType", held.instanceType())
                        .put("availabilityZone", held.zone())
                        .put("totalInstanceCount", held.count())
                        .put("availableInstanceCount", 0)
                        .put("ownerId", Blueprint.ACCOUNT)
                        .put("state", held.pending() ? "pending" : "active")
                        .put("endDate", held.endsAt().toString()));
    }

    ObjectNode create(JsonNode input) {
        if (!Trees.required(input, "EndDateType").equals("limited")
                || !Trees.required(input, "TagSpecifications.1.Tag.1.Value").equals(account.cluster())) {
            throw AwsError.unknownOperation("a reservation with no end, or without the cluster's tag");
        }
        Reservation.Answer answer = ec2.reserve(
                new Reservation.Request(
                        Trees.required(input, "InstanceType"),
                        Trees.required(input, "AvailabilityZone"),
                        Integer.parseInt(Trees.required(input, "InstanceCount")),
                        Trees.required(input, "TagSpecifications.1.Tag.2.Value"),
                        Instant.parse(Trees.required(input, "EndDate"))),
                new RequestToken(Trees.required(input, "ClientToken")));
        return switch (answer.verdict()) {
            case AVAILABLE -> Trees.object("capacityReservation", Trees.object("capacityReservationId", answer.id()));
            case PENDING ->
                Trees.object(
                        "capacityReservation", Trees.object("capacityReservationId", answer.id(), "state", "pending"));
            case NO_CAPACITY -> throw new AwsError(500, "InsufficientInstanceCapacity", answer.detail());
            case NO_QUOTA -> throw new AwsError(400, "InstanceLimitExceeded", answer.detail());
            case NO_PERMISSION -> throw new AwsError(403, "UnauthorizedOperation", answer.detail());
            case NOT_OFFERED -> throw new AwsError(400, "Unsupported", answer.detail());
        };
    }

    ObjectNode cancel(JsonNode input) {
        ec2.cancelReservation(Trees.required(input, "CapacityReservationId"));
        return Trees.object("return", true);
    }

    List<ObjectNode> endpoints() {
        return Trees.each(
                ec2.vpcEndpoints(""),
                service -> Trees.object("serviceName", "com.amazonaws." + account.region() + "." + service));
    }

    private static ObjectNode tag(String key, String value) {
        return Trees.object("key", key, "value", value);
    }
}
