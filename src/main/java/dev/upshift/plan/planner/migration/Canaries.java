package dev.upshift.plan.planner.migration;

import dev.upshift.model.Source;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Toleration;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.policy.scheduling.FargateProfiles;
import dev.upshift.policy.scheduling.Selectors;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Plans the steps that run Upshift's own test pods, before or after the user's pods are moved. */
public record Canaries(Draft draft, Nodegroup group) {
    private static final String API_SERVICE = "kubernetes.default.svc.cluster.local";

    /** The canary runs in a namespace of the profile, so it also shows that the annotation keeps a pod off Fargate. */
    public TemporaryChangeDraft onEc2(FargateProfile profile, PodTemplateOwner like) {
        Image image = draft.settings().canary().image();
        Canary canary = canary("upshift-canary", like.namespace(), image, 2, labelsFor(profile, like), null);
        String why = "Checks that pods start on node group " + group.name() + " before any of your pods is moved.";
        return running("canary", canary, why);
    }

    public TemporaryChangeDraft resolvingNames(String namespace) {
        Image image = draft.settings().canary().dnsImage();
        String why = "Checks that CoreDNS answers after its move. The test pod is Ready once it resolves " + API_SERVICE
                + ".";
        return running("dns-test", canary("upshift-dns-test", namespace, image, 1, Map.of(), API_SERVICE), why);
    }

    /** Returns the labels that make the profile select the canary, unless a Service or a PDB would select it too. */
    private Map<String, String> labelsFor(FargateProfile profile, PodTemplateOwner like) {
        Pod model = like.nextPod();
        Map<String, String> labels = new TreeMap<>();
        FargateProfiles.selectorFor(profile, model).stream()
                .flatMap(selector -> selector.labels().entrySet().stream())
                .flatMap(wanted -> FargateProfiles.labelFor(wanted, model).stream())
                .forEach(label -> labels.put(label.getKey(), label.getValue()));
        Pod labelled = model.with(labels, model.spec());
        ClusterIndex index = draft.index();
        boolean wouldBeTakenForTheirs =
                !index.details().unreadOf(Source.Type.SERVICES).isEmpty()
                        || index.details().services().stream().anyMatch(service -> service.selects(labelled))
                        || index.snapshot().kubernetes().budgets().stream()
                                .anyMatch(budget -> Selectors.covers(budget, labelled));
        return wouldBeTakenForTheirs ? Map.of() : labels;
    }

    private Canary canary(
            String name,
            String namespace,
            Image image,
            int replicas,
            Map<String, String> labels,
            @Nullable String resolves) {
        List<Toleration> tolerations =
                group.taints().stream().map(taint -> Toleration.of(taint.key())).toList();
        Map<String, String> selector = Map.of(Node.NODEGROUP_LABEL, group.name());
        return new Canary(namespace, name, image, replicas, labels, selector, tolerations, resolves);
    }

    public static TemporaryChangeDraft running(String name, Canary canary, String why) {
        return Task.of(name + "/start", new MigrationAction.SetCanary(canary, true), Estimates.CANARY)
                .because(why)
                .undoneBy(name + "/remove", new MigrationAction.SetCanary(canary, false), Estimates.PATCH)
                .because("Removes " + canary.ref() + ".");
    }
}
