package dev.upshift.lab.aws;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.port.IamPort;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A controller's role, which lacks some of what it is asked about. */
public final class CannedRoles implements IamPort {
    public static final String ROLE = "arn:aws:iam::111122223333:role/controller";

    private final List<String> denied = new CopyOnWriteArrayList<>();

    /** The actions that the role lacks. An action that starts with {@code tagged:} depends on a condition. */
    public List<String> denied() {
        return denied;
    }

    Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return Optional.of(ROLE).filter(role -> !serviceAccount.equals("unbound"));
    }

    @Override
    public RolePermissions simulate(ObjectRef workload, String roleArn, List<String> actions) {
        return new RolePermissions(
                workload,
                roleArn,
                actions.stream().filter(denied::contains).toList(),
                actions.stream().filter(action -> action.startsWith("tagged:")).toList());
    }
}
