package dev.upshift.lab.aws;

import static java.util.stream.Collectors.toCollection;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.AwsService;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.QueryService;
import dev.upshift.lab.aws.wire.SignatureScope;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.lab.aws.wire.WireResponse;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves a {@link Backend} as EKS, EC2, SSM, AwsService Quotas and STS, on one loopback port. It
 * is written without the SDK, so that a mistake in the adapter is not repeated here.
 */
public final class AwsFront implements AutoCloseable {
    public static final String ACCESS_KEY_ID = "test";
    public static final String SECRET_ACCESS_KEY = "test";

    /** The one SSO access token, and the one web identity token, that can be exchanged for a role's keys. */
    public static final String SIGN_IN_TOKEN = "signed-in";

    public static final String CLUSTER_ROLE = "arn:aws:iam::111122223333:role/eks-cluster";

    private static final String TOKEN_REVIEW_PATH = "/token-review";

    private final LabAccount account;
    private final Faults faults = new Faults();
    private final CannedRoles roles = new CannedRoles();
    private final Identities identities = new Identities();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final SignIns signIns = new SignIns(identities);
    private final TokenReviews tokenReviews;
    private final Authorizer iam;
    private final Map<String, AwsService> services;
    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final List<HttpServer> listeners = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    /** A request as it arrived, whatever became of it. The action is IAM's name, such as {@code eks:ListAddons}. */
    public record Call(String action, String accessKeyId, JsonNode input) {}

    private AwsFront(Backend backend, Supplier<ClusterAccess.Endpoint> apiServer) throws IOException {
        EksPort.Writer eks = backend.eks();
        Ec2Port.Writer ec2 = backend.ec2();
        account = LabAccount.of(eks.cluster());
        tokenReviews = new TokenReviews(account, identities, faults);
        iam = new Authorizer(account, eks, backend, faults);
        Pages pages = new Pages(faults);
        ComputeCalls compute = new ComputeCalls(eks, backend);
        RoleCalls roleCalls = new RoleCalls(roles);
        services = Map.of(
                "eks",
                new EksService(account, eks, compute, roleCalls, apiServer, pages),
                "ec2",
                new Ec2Service(ec2, backend.quotas(), new CapacityCalls(account, ec2), compute, pages),
                "autoscaling",
                new AutoScalingCalls(backend.autoScaling(), compute).service(),
                "elasticloadbalancing",
                new QueryService(Map.of("DescribeTargetHealth", compute::targetHealth)),
                "iam",
                new QueryService(Map.of(
                        "GetInstanceProfile",
                        compute::instanceProfile,
                        "SimulatePrincipalPolicy",
                        input -> input.has("ResourceArns.member.1") ? iam.simulate(input) : roleCalls.simulate(input),
                        "GetRole",
                        input -> WireTrees.object(
                                "Role",
                                WireTrees.object("Arn", iam.role("teams/" + WireTrees.required(input, "RoleName")))))),
                "ssm",
                new SsmService(backend.ssm()),
                "servicequotas",
                new QuotasService(backend.quotas(), faults),
                "sts",
                new StsCalls(account, identities).service());
        // Without it, every answer on a kept-alive connection waits for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        serveOn(server);
    }

    private void serveOn(HttpServer listener) {
        listener.setExecutor(workers);
        listener.createContext(TOKEN_REVIEW_PATH, exchange -> reply(exchange, this::reviewToken));
        listener.createContext(SignIns.SSO_PATH, exchange -> reply(exchange, signIns::singleSignOn));
        listener.createContext("/", exchange -> reply(exchange, this::serve));
        listener.start();
        listeners.add(listener);
    }

    /** Serves the same account over TLS too, until the front is closed, and returns that address. */
    public URI alsoServeOn(HttpsServer listener) {
        serveOn(listener);
        return URI.create("https://127.0.0.1:" + listener.getAddress().getPort());
    }

    /** The supplier is asked for the API server's address and CA at each DescribeCluster. */
    public static AwsFront start(Backend backend, Supplier<ClusterAccess.Endpoint> apiServer) {
        try {
            return new AwsFront(backend, apiServer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    public String clusterName() {
        return account.cluster();
    }

    public String region() {
        return account.region();
    }

    /** Points the SDK or the AWS CLI of a child process here, and away from the developer's own account. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                url().toString(),
                "AWS_REGION",
                region(),
                "AWS_DEFAULT_REGION",
                region(),
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY_ID,
                "AWS_SECRET_ACCESS_KEY",
                SECRET_ACCESS_KEY,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_CONFIG_FILE",
                "/nonexistent/aws-config",
                "AWS_SHARED_CREDENTIALS_FILE",
                "/nonexistent/aws-credentials",
                "NO_PROXY",
                "127.0.0.1");
    }

    /** The text of the file that kube-apiserver's {@code --authentication-token-webhook-config-file} names. */
    public String tokenWebhookConfig() {
        return """
                apiVersion: v1
                kind: Config
                current-context: webhook
                clusters: [{name: front, cluster: {server: "%s"}}]
                users: [{name: api-server, user: {}}]
                contexts: [{name: webhook, context: {cluster: front, user: api-server}}]
                """.formatted(tokenWebhookUrl());
    }

    public URI tokenWebhookUrl() {
        return url().resolve(TOKEN_REVIEW_PATH);
    }

    public TokenReviews tokenReviews() {
        return tokenReviews;
    }

    public Authorizer iam() {
        return iam;
    }

    public CannedRoles roles() {
        return roles;
    }

    public Faults faults() {
        return faults;
    }

    /** In the order of arrival, retries included. */
    public List<Call> calls() {
        return List.copyOf(calls);
    }

    public List<Call> calls(String action) {
        return calls.stream().filter(call -> call.action().equals(action)).toList();
    }

    public SortedSet<String> actions() {
        return calls.stream().map(Call::action).collect(toCollection(TreeSet::new));
    }

    public void forgetCalls() {
        calls.clear();
    }

    @Override
    public void close() {
        listeners.forEach(listener -> listener.stop(0));
        workers.shutdownNow();
    }

    private WireResponse reviewToken(WireRequest request) {
        return WireResponse.json(200, tokenReviews.answer(request.json()));
    }

    private WireResponse serve(WireRequest request) {
        if (SignIns.isWebIdentity(request)) {
            return signIns.webIdentity(request);
        }
        Optional<SignatureScope> signed = request.scope().filter(scope -> services.containsKey(scope.service()));
        if (signed.isEmpty()) {
            return Protocol.REST_JSON.error(
                    new AwsError(403, "MissingAuthenticationTokenException", "Missing Authentication Token"));
        }
        AwsService service = services.get(signed.get().service());
        Protocol protocol = service.protocol();
        try {
            AwsService.Operation operation = service.route(request);
            return protocol.answer(operation.name(), perform(signed.get(), protocol, operation));
        } catch (AwsError e) {
            return protocol.error(e);
        } catch (UpshiftException e) {
            return protocol.error(protocol.translate(e));
        }
    }

    private ObjectNode perform(SignatureScope scope, Protocol protocol, AwsService.Operation operation) {
        String action = scope.service() + ":" + operation.name();
        calls.add(new Call(action, scope.accessKeyId(), operation.input()));
        if (identities.secretOf(scope.accessKeyId()).isEmpty()) {
            throw protocol.unknownKey();
        }
        faults.before(action, protocol);
        iam.authorize(action, operation.input(), protocol);
        ObjectNode answer = operation.handler().apply(operation.input());
        iam.describe(action, answer);
        faults.after(action, protocol, answer);
        return answer;
    }

    private static void reply(HttpExchange exchange, Function<WireRequest, WireResponse> handler) throws IOException {
        try (exchange) {
            WireResponse response;
            try {
                response = handler.apply(WireRequest.read(exchange));
            } catch (RuntimeException e) {
                // Not a 5xx: the caller would retry, and a bug here would pass for a fault of AWS.
                response = Protocol.REST_JSON.error(new AwsError(400, "BugInTheFront", e.toString()));
            }
            exchange.getResponseHeaders()
                    .add("x-amzn-RequestId", UUID.randomUUID().toString());
            response.send(exchange);
        }
    }
}
