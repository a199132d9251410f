package dev.upshift.port;

import java.util.Set;

/** The Elastic Load Balancing API. */
public interface ElbPort {
    /** The addresses that the load balancer sends requests to. */
    Set<String> healthyTargets(String targetGroupArn);
}
