package dev.upshift.check.health;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds GPU nodes without a driver or device plugin. They are Ready, but cannot run GPU pods. */
@AutoService(Explained.class)
public final class GpuMissing extends Rule {

    public GpuMissing() {
        super(Subject.HEALTH.rule(
                RuleId.GPU_MISSING,
                "A GPU node without its driver or device plugin is Ready, but cannot run GPU pods.",
                "Check the device plugin and the AMI."));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        Set<String> gpuTypes = evidence.snapshot().capacity().instanceTypes().stream()
                .filter(type -> type.gpus() > 0)
                .map(InstanceType::name)
                .collect(toSet());
        return evidence.nodeSets().keySet().stream().flatMap(set -> judge(set, gpuTypes, evidence).stream());
    }

    private static Optional<Finding> judge(NodeSet set, Set<String> gpuTypes, Evidence evidence) {
        // Only a managed node group's nodes are all alike. A NodePool that had only GPU nodes may launch others.
        boolean hadGpus = evidence.baseline()
                .filter(before -> before.gpuNodes().contains(set))
                .isPresent();
        boolean allHaveGpus = hadGpus && set.compute() == Compute.MANAGED;
        List<String> silent = evidence.nodesOf(set).stream()
                .filter(node -> node.allocatable().gpus() == 0)
                .filter(node -> allHaveGpus
                        || node.label(Node.INSTANCE_TYPE_LABEL)
                                .filter(gpuTypes::contains)
                                .isPresent())
                .map(Node::name)
                .toList();
        if (silent.isEmpty()) {
            return Optional.empty();
        }
        boolean blocks = hadGpus || evidence.baseline().isEmpty();
        return Optional.of(Finding.of(RuleId.GPU_MISSING, blocks ? Severity.BLOCKER : Severity.WARNING)
                .about(set.ref())
                .mayPass()
                .saying(
                        "GPU nodes of " + set + " advertise no GPU: " + Words.some(silent) + ".",
                        "Check the device plugin's pods on them, and that the AMI has the driver."));
    }
}
