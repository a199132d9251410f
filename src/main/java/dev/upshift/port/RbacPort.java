package dev.upshift.port;

import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import java.util.Map;
import java.util.Set;

/** Asks the API server what the identity that runs Upshift may do, as {@code kubectl auth can-i} does. */
public interface RbacPort {
    Map<Permission.Rbac, Decision> review(Set<Permission.Rbac> permissions);
}
