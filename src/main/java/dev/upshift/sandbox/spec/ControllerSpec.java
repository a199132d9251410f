package dev.upshift.sandbox.spec;

import dev.upshift.catalog.Components;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.sandbox.fleet.NewObjects;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;

/** A controller that Helm installed in {@code kube-system}, with its CRDs, and a role that may do anything. */
public final class ControllerSpec {
    private static final String NAMESPACE = "kube-system";

    private final String name;
    private final WorkloadSpec workload;
    private final List<String> crds;
    private final List<Revision> revisions = new ArrayList<>();
    private final List<NodePool> pools = new ArrayList<>();
    private final List<NodeClass> classes = new ArrayList<>();
    private List<String> denied = List.of();

    private ControllerSpec(String name, String image, String chartVersion, List<String> crds) {
        this.name = name;
        this.crds = crds;
        workload = WorkloadSpec.deployment(NAMESPACE, name).image(image).ownedBy(Owner.HELM);
        revisions.add(Revision.deployed(1, name, chartVersion, false, List.of()));
    }

    /** It runs on a managed group, since it keeps off its own nodes. */
    public static ControllerSpec karpenter(String version, String nodegroup) {
        ControllerSpec spec = new ControllerSpec(
                Components.KARPENTER,
                "registry.example/karpenter/controller:" + version,
                version,
                List.of("ec2nodeclasses.karpenter.k8s.aws", "nodeclaims.karpenter.sh", "nodepools.karpenter.sh"));
        spec.workload.onNodegroup(nodegroup);
        return spec;
    }

    public static ControllerSpec loadBalancerController(String version, String chartVersion) {
        return new ControllerSpec(
                Components.LOAD_BALANCER_CONTROLLER,
                "registry.example/eks/aws-load-balancer-controller:v" + version,
                chartVersion,
                List.of("ingressclassparams.elbv2.k8s.aws", "targetgroupbindings.elbv2.k8s.aws"));
    }

    public static ControllerSpec of(String chart, String image, String chartVersion) {
        return new ControllerSpec(chart, image, chartVersion, List.of());
    }

    /** With a class of the same name that has the alias {@code al2023@latest}. */
    public ControllerSpec nodePool(String pool, NodePool.Budget... budgets) {
        AmiChoice latest =
                new AmiChoice(null, List.of(Json.MAPPER.createObjectNode().put("alias", "al2023@latest")));
        return with(
                NewObjects.nodePool(pool, pool, List.of())
                        .with(List.of(budgets), Json.MAPPER.getNodeFactory().numberNode(1000)),
                new NodeClass(
                        pool,
                        Owner.UPSHIFT,
                        /* ready= */ true,
                        latest,
                        /* raid0= */ false,
                        /* usesPlacementGroup= */ false));
    }

    public ControllerSpec with(NodePool pool, NodeClass nodeClass) {
        pools.add(pool);
        classes.add(nodeClass);
        return this;
    }

    /** A later revision of its release. */
    public ControllerSpec with(Revision revision) {
        revisions.add(revision);
        return this;
    }

    public ControllerSpec ownedBy(Owner owner) {
        workload.ownedBy(owner);
        return this;
    }

    public ControllerSpec lacking(String... actions) {
        denied = List.of(actions);
        return this;
    }

    WorkloadSpec workload() {
        return workload;
    }

    static ControllerState stateOf(List<ControllerSpec> all) {
        return new ControllerState(
                all.stream()
                        .map(spec -> new Installation(spec.ref(), spec.release(), spec.name, spec.role()))
                        .toList(),
                all.stream()
                        .map(spec -> new ReleaseHistory(spec.release(), List.copyOf(spec.revisions)))
                        .toList(),
                all.stream()
                        .flatMap(spec -> spec.crds.stream())
                        .map(crd -> new Crd(
                                crd,
                                Owner.UPSHIFT,
                                /* release= */ null,
                                List.of("v1"),
                                /* convertsByWebhook= */ false,
                                /* version= */ null))
                        .toList(),
                all.stream().flatMap(spec -> spec.pools.stream()).toList(),
                all.stream().flatMap(spec -> spec.classes.stream()).toList(),
                List.of(),
                all.stream()
                        .map(spec -> new RolePermissions(spec.ref(), spec.role(), spec.denied, List.of()))
                        .toList(),
                List.of());
    }

    private ObjectRef ref() {
        return ObjectKind.DEPLOYMENT.named(NAMESPACE, name);
    }

    private ObjectRef release() {
        return ReleaseHistory.refOf(NAMESPACE, name);
    }

    private String role() {
        return "arn:aws:iam::" + Blueprint.ACCOUNT + ":role/" + name;
    }
}
