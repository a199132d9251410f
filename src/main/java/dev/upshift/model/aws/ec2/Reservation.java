package dev.upshift.model.aws.ec2;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A capacity reservation that Upshift made for a cluster.
 *
 * @param purpose {@link #PROBE}, or the plan and the node group that it is for
 * @param pending EC2 has taken the request, and may still fail to find the capacity
 */
public record Reservation(
        String id,
        String instanceType,
        String zone,
        int count,
        String purpose,
        Instant endsAt,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean pending) {
    public static final String PROBE = "probe";
    public static final String CLUSTER_TAG = "upshift:cluster";
    public static final String PURPOSE_TAG = "upshift:purpose";

    public Reservation(String id, String instanceType, String zone, int count, String purpose, Instant endsAt) {
        this(id, instanceType, zone, count, purpose, endsAt, false);
    }

    /** Every reservation has an end time, so that a crash cannot leave it running up a bill. */
    public record Request(String instanceType, String zone, int count, String purpose, Instant endsAt) {}

    /** {@code id} is set if it was granted; otherwise {@code detail} has AWS's error message. */
    public record Answer(Verdict verdict, @Nullable String id, String detail) {}

    public enum Verdict {
        AVAILABLE,
        NO_CAPACITY,
        NO_QUOTA,
        NO_PERMISSION,
        NOT_OFFERED,
        /** EC2 has not decided yet. */
        PENDING
    }

    public static String purposeOf(String planId, String nodegroup) {
        return planId + "/" + nodegroup;
    }

    public ObjectRef ref() {
        return ObjectKind.CAPACITY_RESERVATION.named(id);
    }
}
