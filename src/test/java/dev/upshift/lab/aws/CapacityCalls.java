package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.spec.Blueprint;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** EC2's calls about offerings, reservations and endpoints. */
record CapacityCalls(LabAccount account, Ec2Port.Writer ec2) {

    List<ObjectNode> offerings(List<String> patterns) {
        return WireTrees.each(
                ec2.offerings(patterns),
                offering -> WireTrees.object("instanceType", offering.instanceType(), "location", offering.zone()));
    }

    /** Their unused places are in the quotas' use already, which the front shows as instances. */
    List<ObjectNode> reservations() {
        return WireTrees.each(
                ec2.reservations(),
                held -> WireTrees.object(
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
        if (!WireTrees.required(input, "EndDateType").equals("limited")
                || !WireTrees.required(input, "TagSpecifications.1.Tag.1.Value").equals(account.cluster())) {
            throw AwsError.unknownOperation("a reservation with no end, or without the cluster's tag");
        }
        Reservation.Answer answer = ec2.reserve(
                new Reservation.Request(
                        WireTrees.required(input, "InstanceType"),
                        WireTrees.required(input, "AvailabilityZone"),
                        Integer.parseInt(WireTrees.required(input, "InstanceCount")),
                        WireTrees.required(input, "TagSpecifications.1.Tag.2.Value"),
                        Instant.parse(WireTrees.required(input, "EndDate"))),
                new RequestToken(WireTrees.required(input, "ClientToken")));
        return switch (answer.verdict()) {
            case AVAILABLE ->
                WireTrees.object("capacityReservation", WireTrees.object("capacityReservationId", answer.id()));
            case PENDING ->
                WireTrees.object(
                        "capacityReservation",
                        WireTrees.object("capacityReservationId", answer.id(), "state", "pending"));
            case NO_CAPACITY -> throw new AwsError(500, "InsufficientInstanceCapacity", answer.detail());
            case NO_QUOTA -> throw new AwsError(400, "InstanceLimitExceeded", answer.detail());
            case NO_PERMISSION -> throw new AwsError(403, "UnauthorizedOperation", answer.detail());
            case NOT_OFFERED -> throw new AwsError(400, "Unsupported", answer.detail());
        };
    }

    ObjectNode cancel(JsonNode input) {
        ec2.cancelReservation(WireTrees.required(input, "CapacityReservationId"));
        return WireTrees.object("return", true);
    }

    List<ObjectNode> endpoints() {
        return WireTrees.each(
                ec2.vpcEndpoints(""),
                service -> WireTrees.object("serviceName", "com.amazonaws." + account.region() + "." + service));
    }

    private static ObjectNode tag(String key, String value) {
        return WireTrees.object("key", key, "value", value);
    }
}
