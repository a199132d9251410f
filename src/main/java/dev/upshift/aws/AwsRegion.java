package dev.upshift.aws;

import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.aws.client.HttpTransport;
import dev.upshift.aws.client.LocalSettings;
import dev.upshift.aws.client.Pacer;
import dev.upshift.aws.client.TargetSyntax;
import dev.upshift.model.Target;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.port.EksPort;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;

/**
 * One Region of one account, used to read many clusters there. The clusters share one client, which slows down all
 * calls when AWS throttles any of them.
 */
public final class AwsRegion implements AutoCloseable {

    /** A call may wait behind hundreds of others. Each attempt still has the transport's own timeouts. */
    private static final Duration CALL_TIMEOUT = Duration.ofMinutes(15);

    private final Fleet.Scope scope;
    private final Clients clients;

    public AwsRegion(Fleet.Scope scope) {
        TargetSyntax.checkRegion(scope.region());
        Optional.ofNullable(scope.roleArn()).ifPresent(TargetSyntax::checkRole);
        HttpTransport.install();
        this.scope = scope;
        clients = new Clients(
                targetOf(""),
                LocalSettings.load(scope.profile()).credentials(),
                builder -> builder.overrideConfiguration(paced(builder.overrideConfiguration())));
    }

    public List<String> clusterNames() {
        return clients.eks(
                "ListClusters",
                eks -> eks.listClustersPaginator().clusters().stream().sorted().toList());
    }

    public EksPort eks(String cluster) {
        return new EksAdapter(new EksCalls(targetOf(cluster), clients));
    }

    private static ClientOverrideConfiguration paced(ClientOverrideConfiguration usual) {
        return usual.toBuilder()
                .addExecutionInterceptor(new Pacer())
                .apiCallTimeout(CALL_TIMEOUT)
                .build();
    }

    private Target.Eks targetOf(String cluster) {
        return new Target.Eks(cluster, scope.region(), scope.profile(), scope.roleArn());
    }

    @Override
    public void close() {
        clients.close();
    }
}
