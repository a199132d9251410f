package dev.upshift.aws;

import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.client.HttpTransport;
import dev.upshift.aws.client.LocalSettings;
import dev.upshift.aws.client.TargetSyntax;
import dev.upshift.aws.client.TokenSigner;
import dev.upshift.model.Target;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.ComputePort;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.IamPort;
import dev.upshift.port.RolePort;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** One identity's connection to one EKS cluster and the services around it. */
public final class AwsSession implements AutoCloseable {
    private final Target.Eks target;
    private final Clients clients;
    private final EksPort eks;
    private final Ec2Port ec2;
    private final ComputePort compute;
    private final ClusterAccess access;

    AwsSession(Target.Eks target, Clients clients, Supplier<Instant> now) {
        this.target = target;
        this.clients = clients;
        EksCalls calls = new EksCalls(target, clients);
        AwsCredentialsProvider credentials = clients.credentials();
        eks = new EksAdapter(calls);
        ec2 = new Ec2Adapter(clients);
        compute = new ComputeAdapter(calls, clients);
        access = new EksClusterAccess(calls, new TokenSigner(target, credentials, now));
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

    public EksPort eks() {
        return eks;
    }

    public Ec2Port ec2() {
        return ec2;
    }

    public ComputePort compute() {
        return compute;
    }

    public RolePort roles() {
        return new RoleAdapter(new EksCalls(target, clients), clients);
    }

    public IamPort iam() {
        return new IamAdapter(target, new EksCalls(target, clients), clients);
    }

    public ClusterAccess access() {
        return access;
    }

    @Override
    public void close() {
        clients.close();
    }
}
