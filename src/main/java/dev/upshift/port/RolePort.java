package dev.upshift.port;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.RoleRights;
import java.util.List;
import java.util.Optional;

/** The AWS calls for controllers: their IAM roles and permissions, open Capacity Reservations, and published AMIs. */
public interface RolePort {
    Optional<String> podIdentityRole(String namespace, String serviceAccount);

    RoleRights simulate(ObjectRef workload, String roleArn, List<String> actions);

    List<String> openReservations();

    /** Whether AWS publishes this public SSM parameter, which names an AMI. Empty where that cannot be known. */
    Optional<Boolean> publishesAmi(String parameter);
}
