package dev.upshift.aws;

import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.client.HttpTransport;
import dev.upshift.aws.client.LocalSettings;
import dev.upshift.aws.client.TargetSyntax;
import dev.upshift.aws.client.TokenSigner;
import dev.upshift.model.Target;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.AlarmsPort;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.ElbPort;
import dev.upshift.port.IamPort;
import dev.upshift.port.PrometheusPort;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.SsmPort;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One identity's connection to one EKS cluster and the services around it. */
public final class AwsSession implements AutoCloseable {
    private final Target.Eks target;
    private final Clients clients;

    private final EksCalls calls;
    private final ClusterAccess access;

    AwsSession(Target.Eks target, Clients clients, Supplier<Instant> now) {
        this.target = target;
        this.clients = clients;
        calls = new EksCalls(target, clients);
        access = new EksClusterAccess(calls, new TokenSigner(target, clients.credentials(), now));
    }

    /**
     * Checks the arguments and resolves the Region. Missing arguments come from the SDK's default chain. Credentials
     * are loaded, and the cluster is described, only when the first call needs them.
     */
    public static AwsSession open(
            String cluster, @Nullable String region, @Nullable String profile, @Nullable String roleArn) {
        TargetSyntax.checkCluster(cluster);
        if (roleArn != null) {
            TargetSyntax.checkRole(roleArn);
        }
        HttpTransport.install();
        LocalSettings settings = LocalSettings.load(profile);
        String resolvedRegion = region == null ? settings.region() : region;
        TargetSyntax.checkRegion(resolvedRegion);
        Target.Eks target = new Target.Eks(cluster, resolvedRegion, profile, roleArn);
        return new AwsSession(target, new Clients(target, settings.credentials(), client -> {}), Instant::now);
    }

    /** Returns the requested target, with the Region filled in. */
    public Target.Eks target() {
        return target;
    }

    public EksPort.Writer eks() {
        return new EksWriter(calls);
    }

    public Ec2Port.Writer ec2() {
        return new Ec2Adapter(clients);
    }

    public AutoScalingPort.Writer autoScaling() {
        return new AutoScalingAdapter(clients);
    }

    public ElbPort elb() {
        return new ElbAdapter(clients);
    }

    public IamPort.Caller iam() {
        return new IamAdapter(target, calls, clients);
    }

    public SsmPort ssm() {
        return new SsmAdapter(clients);
    }

    public QuotasPort quotas() {
        return new QuotasAdapter(clients);
    }

    public AlarmsPort alarms() {
        return new AlarmsAdapter(clients);
    }

    public PrometheusPort prometheus() {
        return new ManagedPrometheus(target.region(), clients.credentials(), ProxyEnvironment.ofThisProcess());
    }

    public ClusterAccess access() {
        return access;
    }

    @Override
    public void close() {
        clients.close();
    }
}
