package dev.upshift.app;

import static java.util.Objects.requireNonNull;

import dev.upshift.app.access.PermissionCheck;
import dev.upshift.app.signals.Signals;
import dev.upshift.aws.AwsSession;
import dev.upshift.catalog.Catalog;
import dev.upshift.helm.HelmAdapter;
import dev.upshift.helm.HelmTarget;
import dev.upshift.kube.KubeSession;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.observe.Observer;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import dev.upshift.port.Ports;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.terraform.TerraformAdapter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ports of a real cluster or a sandbox, for as long as a command needs them. */
public final class Connection implements AutoCloseable {
    private final Target target;
    private final Ports ports;
    private final @Nullable PermissionCheck permissions;
    private final Signals.@Nullable OfCluster signals;
    private final Runnable closing;

    public enum Intent {
        READ,
        CHANGE
    }

    /** The kubeconfig and context to use when the endpoint that EKS reports cannot be used. */
    public record KubeRoute(
            @Nullable Path kubeconfig, @Nullable String context) {
        public static final KubeRoute DIRECT = new KubeRoute(null, null);

        /** As the command line takes them. */
        public List<String> flags() {
            List<String> flags = new ArrayList<>();
            Optional.ofNullable(kubeconfig).ifPresent(file -> flags.addAll(List.of("--kubeconfig", file.toString())));
            Optional.ofNullable(context).ifPresent(name -> flags.addAll(List.of("--context", name)));
            return flags;
        }
    }

    public Connection(Target target, Ports ports, Runnable closing) {
        this(target, ports, null, null, closing);
    }

    private Connection(
            Target target,
            Ports ports,
            @Nullable PermissionCheck permissions,
            Signals.@Nullable OfCluster signals,
            Runnable closing) {
        this.signals = signals;
        this.permissions = permissions;
        this.target = target;
        this.ports = ports;
        this.closing = closing;
    }

    public static Connection to(Target target, KubeRoute route, Intent intent) {
        return to(target, route, intent, Catalog.bundled());
    }

    /** @param catalog matters only to a sandbox in which a plan is applied */
    public static Connection to(Target target, KubeRoute route, Intent intent, Catalog catalog) {
        if (target instanceof Target.Eks eks) {
            return toCluster(eks.name(), eks.region(), eks.profile(), eks.roleArn(), route);
        }
        if (!route.equals(KubeRoute.DIRECT)) {
            throw UpshiftException.usage(
                    "A sandbox has no API server to reach with --kubeconfig or --context.", "Omit these flags.");
        }
        Path folder = Path.of(((Target.SandboxDir) target).directory());
        if (intent == Intent.READ) {
            return new Connection(target, SandboxDirectory.read(folder).ports(), () -> {});
        }
        SandboxDirectory directory = SandboxDirectory.openForChanges(folder, catalog);
        return new Connection(target, directory.ports(), directory::close);
    }

    public static Connection toCluster(
            String name, @Nullable String region, @Nullable String profile, @Nullable String roleArn, KubeRoute route) {
        AwsSession aws = AwsSession.open(name, region, profile, roleArn);
        try {
            KubeSession kube = KubeSession.open(aws.access(), route.kubeconfig(), route.context());
            HelmTarget toCluster = kube.context()
                    .<HelmTarget>map(context -> new HelmTarget.Context(route.kubeconfig(), context))
                    .orElse(new HelmTarget.Direct(aws.access()));
            HelmAdapter helm = new HelmAdapter(toCluster, kube.helmStorage()::values);
            TerraformAdapter terraform = new TerraformAdapter();
            Ports ports = new Ports(
                    aws.eks(),
                    aws.ec2(),
                    aws.autoScaling(),
                    aws.elb(),
                    aws.iam(),
                    aws.ssm(),
                    aws.quotas(),
                    kube.kube(),
                    kube.karpenter(),
                    kube.helmStorage(),
                    kube.lease(),
                    kube.backups(),
                    helm,
                    new SystemClock(),
                    terraform);
            Signals.OfCluster signals = new Signals.OfCluster(kube.prometheus(), aws.prometheus(), aws.alarms());
            return new Connection(
                    aws.target(), ports, new PermissionCheck(ports, aws.iam(), kube.rbac()), signals, () -> {
                        terraform.close();
                        helm.close();
                        kube.close();
                        aws.close();
                    });
        } catch (RuntimeException e) {
            aws.close();
            throw e;
        }
    }

    public Target target() {
        return target;
    }

    public Ports ports() {
        return ports;
    }

    /** Empty for a sandbox, which has no identities. */
    public Optional<PermissionCheck> permissions() {
        return Optional.ofNullable(permissions);
    }

    /** Empty for a sandbox, which has neither AWS's monitoring services nor an API server. */
    Optional<Signals.OfCluster> signals() {
        return Optional.ofNullable(signals);
    }

    public Observer observer() {
        return new Observer(ports, target);
    }

    /** Refuses, before any change, steps whose programs or charts are not available. */
    public void requireToolsFor(List<Step> steps, RunSettings settings) {
        Set<String> variables = steps.stream()
                .flatMap(step -> step.terraformVariables().keySet().stream())
                .collect(Collectors.toSet());
        if (!variables.isEmpty() && ports.terraform() != null) {
            ports.terraform().require(requireNonNull(settings.terraform()), variables);
        }
        steps.stream()
                .map(Step::action)
                .flatMap(action -> action instanceof ControllerChange change ? change.needs().stream() : Stream.empty())
                .distinct()
                .forEach(ports.helm()::require);
    }

    /** Whether this is a sandbox, whose time is simulated. */
    public boolean isSandbox() {
        return target instanceof Target.SandboxDir;
    }

    /** Cuts short the sleep that a run is in, from any thread. */
    public void wake() {
        if (ports.clock() instanceof SystemClock clock) {
            clock.wake();
        }
    }

    @Override
    public void close() {
        closing.run();
    }
}
