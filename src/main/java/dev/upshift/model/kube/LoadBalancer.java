package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import java.util.List;

/** A Service of type LoadBalancer, or an Ingress, with the host names or addresses in its status, sorted. */
public record LoadBalancer(ObjectRef object, List<String> addresses) {}
