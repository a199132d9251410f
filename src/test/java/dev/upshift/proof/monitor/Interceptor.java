package dev.upshift.proof.monitor;

import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.BackupPort;
import dev.upshift.port.Clock;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.ElbPort;
import dev.upshift.port.HelmPort;
import dev.upshift.port.HelmStoragePort;
import dev.upshift.port.IamPort;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.Ports;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.SsmPort;
import dev.upshift.port.TerraformPort;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands between a run and its ports, and sees every call, including those of methods that are added later. */
public interface Interceptor {
    @Nullable
    Object intercept(Call call);

    record Call(Object port, Method method, List<Object> arguments) {
        public String name() {
            return method.getName();
        }

        public static boolean isChange(Method method) {
            return method.getDeclaringClass().getSimpleName().equals("Writer");
        }

        public boolean isChange() {
            return isChange(method);
        }

        public boolean isTo(Class<?> portType) {
            return portType.isAssignableFrom(method.getDeclaringClass());
        }

        public boolean isToAws() {
            return Stream.of(
                            EksPort.class,
                            Ec2Port.class,
                            AutoScalingPort.class,
                            ElbPort.class,
                            IamPort.class,
                            SsmPort.class,
                            QuotasPort.class)
                    .anyMatch(this::isTo);
        }

        public <T> T argument(int position, Class<T> type) {
            return type.cast(arguments.get(position));
        }

        public @Nullable Object proceed() {
            try {
                return method.invoke(port, arguments.toArray());
            } catch (InvocationTargetException thrown) {
                if (thrown.getCause() instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) thrown.getCause();
            } catch (IllegalAccessException impossible) {
                throw new LinkageError("Port methods are public", impossible);
            }
        }
    }

    default Ports around(Ports ports) {
        return new Ports(
                wrap(EksPort.Writer.class, ports.eks()),
                wrap(Ec2Port.Writer.class, ports.ec2()),
                wrap(AutoScalingPort.Writer.class, ports.autoScaling()),
                wrap(ElbPort.class, ports.elb()),
                wrap(IamPort.class, ports.iam()),
                wrap(SsmPort.class, ports.ssm()),
                wrap(QuotasPort.class, ports.quotas()),
                wrap(KubePort.Writer.class, ports.kube()),
                wrap(KarpenterPort.Writer.class, ports.karpenter()),
                wrap(HelmStoragePort.Writer.class, ports.helmStorage()),
                wrap(LeasePort.Writer.class, ports.lease()),
                wrap(BackupPort.Writer.class, ports.backups()),
                wrap(HelmPort.Writer.class, ports.helm()),
                wrap(Clock.class, ports.clock()),
                ports.terraform() == null ? null : wrap(TerraformPort.Writer.class, ports.terraform()));
    }

    private <T> T wrap(Class<T> type, T port) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        intercept(new Call(port, method, arguments == null ? List.of() : Arrays.asList(arguments)))));
    }
}
