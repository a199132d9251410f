package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.port.IamPort;
import java.util.List;
import java.util.Optional;

/** Simulates IAM's permission checks for the controllers' roles. */
record MemoryIam(ControllerStore stored) implements IamPort {
    Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return stored.installations.stream()
                .filter(installation -> namespace.equals(installation.workload().namespace())
                        && installation.serviceAccount().equals(serviceAccount))
                .flatMap(installation -> stored.roles.values().stream()
                        .filter(role -> role.workload().equals(installation.workload())))
                .map(RolePermissions::roleArn)
                .findFirst();
    }

    @Override
    public RolePermissions simulate(ObjectRef workload, String roleArn, List<String> actions) {
        RolePermissions known =
                stored.roles.getOrDefault(roleArn, new RolePermissions(workload, roleArn, List.of(), actions));
        return new RolePermissions(
                workload,
                roleArn,
                actions.stream().filter(known.denied()::contains).toList(),
                actions.stream().filter(known.undecided()::contains).toList());
    }
}
