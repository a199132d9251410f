package dev.upshift.proof.monitor;

import dev.upshift.port.BackupPort;
import dev.upshift.port.Changes;
import dev.upshift.port.Clock;
import dev.upshift.port.ComputePort;
import dev.upshift.port.ControllerPort;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.HelmPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import dev.upshift.port.Ports;
import dev.upshift.port.RolePort;
import dev.upshift.port.TerraformPort;
import dev.upshift.port.WorkloadPort;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stands between a run and its ports, and sees every call, including those of methods that are added later. */
public interface Interceptor {
    @Nullable
    Object intercept(Call call);

    record Call(Object port, Method method, List<Object> arguments) {
        public String name() {
            return method.getName();
        }

        public boolean isChange() {
            return method.isAnnotationPresent(Changes.class);
        }

        public boolean isTo(Class<?> portType) {
            return method.getDeclaringClass() == portType;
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
                wrap(EksPort.class, ports.eks()),
                wrap(Ec2Port.class, ports.ec2()),
                wrap(KubePort.class, ports.kube()),
                wrap(LeasePort.class, ports.lease()),
                wrap(BackupPort.class, ports.backups()),
                wrap(Clock.class, ports.clock()),
                wrap(ComputePort.class, ports.compute()),
                wrap(WorkloadPort.class, ports.workloads()),
                wrap(ControllerPort.class, ports.controllers()),
                wrap(RolePort.class, ports.roles()),
                wrap(HelmPort.class, ports.helm()),
                ports.terraform() == null ? null : wrap(TerraformPort.class, ports.terraform()));
    }

    private <T> T wrap(Class<T> type, T port) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        intercept(new Call(port, method, arguments == null ? List.of() : Arrays.asList(arguments)))));
    }
}
