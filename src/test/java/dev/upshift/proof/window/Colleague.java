package dev.upshift.proof.window;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.proof.window.UserValues.Field;
import dev.upshift.proof.window.UserValues.Setting;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Somebody who edits the cluster between commands, and knows nothing of Upshift. */
public final class Colleague {
    public enum Edit {
        SIZES,
        MAX_UNAVAILABLE,
        REPLICAS,
        NEW_GROUP,
        PDB
    }

    private final WatchedCluster cluster;
    private final Sandbox sandbox;
    private final Random random;
    private int edits;

    public Colleague(WatchedCluster cluster, Random random) {
        this.cluster = cluster;
        this.sandbox = cluster.sandbox;
        this.random = random;
    }

    /** False if EKS would not take the edit just now. */
    public boolean make(Edit edit) {
        ActualCluster world = new ActualCluster(sandbox.ports());
        List<Nodegroup> groups = world.usersGroups();
        Nodegroup group = groups.get(random.nextInt(groups.size()));
        RequestToken token = new RequestToken("colleague-" + ++edits);
        try {
            switch (edit) {
                case SIZES -> grow(group, token);
                case MAX_UNAVAILABLE -> configure(group, token);
                case REPLICAS -> scale();
                case NEW_GROUP -> addGroup(group, world.controlPlane(), token);
                case PDB -> setPdb();
            }
        } catch (PortException refused) {
            if (refused.kind() != PortException.Kind.BUSY && refused.kind() != PortException.Kind.REFUSED) {
                throw refused;
            }
            return false;
        }
        sandbox.sleep(Duration.ofMinutes(5));
        cluster.monitor.startOver();
        return true;
    }

    private void grow(Nodegroup group, RequestToken token) {
        Nodegroup.Scaling old = group.scaling();
        int desired = Math.max(old.desired(), 2) + 1;
        Nodegroup.Scaling sizes = new Nodegroup.Scaling(old.min(), Math.max(old.max(), desired), desired);
        cluster.values.set(
                sandbox,
                new Setting(Field.SIZES, group.name()),
                sizes,
                () -> sandbox.ports().eks().scaleNodegroup(group.name(), sizes, token));
        cluster.note("a colleague scales " + group.name() + " from " + old + " to " + sizes);
    }

    private void configure(Nodegroup group, RequestToken token) {
        UpdateConfig config = new UpdateConfig(null, 10 + edits, UpdateConfig.Strategy.DEFAULT);
        cluster.values.set(
                sandbox,
                new Setting(Field.UPDATE_CONFIG, group.name()),
                config,
                () -> sandbox.ports().eks().updateNodegroupConfig(group.name(), config, token));
        cluster.monitor.expect(group.name(), config);
        cluster.note("a colleague gives " + group.name() + " " + config);
    }

    private void scale() {
        List<ObjectRef> deployments = sandbox.ports().kube().workloads().stream()
                .map(Workload::ref)
                .filter(ref -> Set.of("web", "autoscaler", "karpenter").contains(ref.name()))
                .toList();
        ObjectRef ref = deployments.get(random.nextInt(deployments.size()));
        int replicas = 2 + random.nextInt(3);
        cluster.values.set(
                sandbox,
                new Setting(Field.REPLICAS, ref.name()),
                replicas,
                () -> sandbox.ports().kube().scale(ref, replicas));
        cluster.note("a colleague scales " + ref + " to " + replicas);
    }

    private void addGroup(Nodegroup like, KubeVersion version, RequestToken token) {
        Nodegroup group = new Nodegroup(
                "extra" + edits,
                like.status(),
                version,
                null,
                like.amiType(),
                List.of("m6i.large"),
                like.market(),
                like.subnetIds(),
                new Nodegroup.Scaling(1, 2, 1),
                UpdateConfig.EKS_DEFAULT,
                null,
                Map.of(),
                List.of(),
                List.of());
        EksPort.Writer eks = sandbox.ports().eks();
        eks.createNodegroup(group, eks.groupDetail(like.name()).orElseThrow(), token);
        cluster.values.adoptNewObjects(sandbox);
        cluster.monitor.expect(group.name(), group.updateConfig());
        cluster.note("a colleague adds the group " + group.name());
    }

    private void setPdb() {
        String allowed = random.nextBoolean() ? "0" : "1";
        DisruptionBudget pdb =
                BudgetSpec.named("shop", "web").maxUnavailable(allowed).toBudget();
        sandbox.fleet().deploy(new Contents(List.of(), List.of(), List.of(pdb), List.of(), List.of(), Extras.NONE));
        cluster.note("a colleague gives web a PDB with maxUnavailable " + allowed);
    }
}
