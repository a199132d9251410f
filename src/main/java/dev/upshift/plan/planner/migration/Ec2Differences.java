package dev.upshift.plan.planner.migration;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Service;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Creates the warnings about what changes for pods that move from Fargate to EC2. */
public final class Ec2Differences {
    private Ec2Differences() {}

    public static List<Finding> of(Draft draft, Nodegroup group, List<PodTemplateOwner> moving) {
        ClusterIndex index = draft.index();
        List<Finding> found = new ArrayList<>();
        found.add(Finding.warning(RuleId.EC2_SECURITY_GROUPS)
                .about(group.ref())
                .saying(
                        "On Fargate, pods have the cluster security group or those of a SecurityGroupPolicy."
                                + " On EC2, they have their node's security groups.",
                        "Check that databases and other peers allow traffic from the security groups of node group "
                                + group.name() + ". A SecurityGroupPolicy needs ENABLE_POD_ENI on the VPC CNI."));
        found.add(Finding.warning(RuleId.EC2_CREDENTIALS)
                .about(group.ref())
                .saying(
                        "On EC2, images are pulled with the node IAM role instead of the pod execution role,"
                                + " and a pod with no IAM role of its own may get the node's role.",
                        "Let the role of node group " + group.name()
                                + " pull from your registries. IAM roles for service accounts work as before."));
        if (index.details().fargateLogging()) {
            found.add(Finding.warning(RuleId.FARGATE_LOG_ROUTER)
                    .about(ObjectKind.CONFIG_MAP.named("aws-observability", "aws-logging"))
                    .saying(
                            "Fargate's log router ships the pods' logs now. On EC2 it does not run.",
                            "Run a log agent, such as Fluent Bit, on the nodes first."));
        }
        index.movable().stream()
                .filter(workload -> draft.catalog().runs(Components.LOAD_BALANCER_CONTROLLER, workload.template()))
                .forEach(controller -> found.add(Finding.warning(RuleId.LOAD_BALANCER_PERMISSIONS)
                        .about(controller.ref())
                        .saying(
                                "To reach pods on EC2, the load balancer controller must open their nodes' security group.",
                                "Check that its role may call ec2:AuthorizeSecurityGroupIngress there, and that exactly one security group of each node has the tag kubernetes.io/cluster/"
                                        + index.snapshot().cluster().name() + ".")));
        found.addAll(missingGates(index, moving));
        return found;
    }

    /** The readiness gate is injected into pods, so a pod template never shows it. */
    public static List<Finding> missingGates(ClusterIndex index, List<PodTemplateOwner> moving) {
        Set<ObjectRef> refs = moving.stream().map(PodTemplateOwner::ref).collect(Collectors.toSet());
        Set<ObjectRef> balanced = index.snapshot().kubernetes().loadBalancers().stream()
                .map(LoadBalancer::object)
                .collect(Collectors.toSet());
        List<Service> fronts = index.details().services().stream()
                .filter(service -> !service.targetGroups().isEmpty() || balanced.contains(service.ref()))
                .toList();
        return index.snapshot().kubernetes().pods().stream()
                .filter(pod -> pod.isActive()
                        && refs.contains(pod.controller())
                        && !pod.spec().has(PodSpec.Mark.TARGET_HEALTH_GATE))
                .filter(pod -> fronts.stream().anyMatch(service -> service.selects(pod)))
                .map(Pod::controllerOrSelf)
                .distinct()
                .map(ref -> Finding.warning(RuleId.NO_READINESS_GATE)
                        .about(ref)
                        .saying(
                                ref
                                        + " is behind a load balancer and has no readiness gate, so an old"
                                        + " pod can be terminated before the new one receives traffic.",
                                "Before you apply: kubectl label namespace " + ref.namespace()
                                        + " elbv2.k8s.aws/pod-readiness-gate-inject=enabled"))
                .toList();
    }
}
