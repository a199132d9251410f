package dev.upshift.run.step.migration;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Service;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.controller.ControllerLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks whether requests reach a workload that has just moved. */
final class Traffic {
    private final StepContext context;
    private final ControllerLog log;

    Traffic(StepContext context) {
        this.context = context;
        log = new ControllerLog(context, Components.LOAD_BALANCER_CONTROLLER);
    }

    /** Errors count from the first call. */
    void begin() {
        log.begin();
    }

    List<Finding> judge(ObjectRef workload, List<Pod> serving) {
        List<Finding> found = new ArrayList<>();
        if (!context.live().mayDoWithout(Source.of(Source.Type.SERVICES))) {
            for (Service service : context.kube().services()) {
                judge(service, serving.stream().filter(service::selects).toList(), workload)
                        .ifPresent(found::add);
            }
        }
        return log.withCommonChecks(found);
    }

    private Optional<Finding> judge(Service service, List<Pod> pods, ObjectRef workload) {
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        Map<String, String> addresses = context.kube().readyEndpoints(service.ref());
        List<Pod> absent =
                pods.stream().filter(pod -> !addresses.containsKey(pod.name())).toList();
        if (!absent.isEmpty()) {
            String summary = "The EndpointSlices of " + service.ref() + " do not list " + PodMessages.names(absent)
                    + " as ready.";
            return Optional.of(Finding.blocker(RuleId.ENDPOINT_NOT_READY)
                    .about(service.ref())
                    .mayPass()
                    .saying(summary, "Check the Service's ports against those of " + workload + "."));
        }
        for (String targetGroup : service.targetGroups()) {
            Set<String> healthy = context.ports().elb().healthyTargets(targetGroup);
            List<Pod> unhealthy = pods.stream()
                    .filter(pod -> !healthy.contains(addresses.get(pod.name())))
                    .toList();
            if (!unhealthy.isEmpty()) {
                return Optional.of(Finding.blocker(RuleId.TARGET_UNHEALTHY)
                        .about(service.ref())
                        .mayPass()
                        .saying(
                                "Target group " + targetGroup + " does not report " + PodMessages.names(unhealthy)
                                        + " as healthy.",
                                "Check that the security groups of their nodes allow traffic from the "
                                        + "load balancer."));
            }
        }
        return Optional.empty();
    }
}
