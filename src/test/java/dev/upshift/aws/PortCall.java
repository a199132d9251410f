package dev.upshift.aws;

import dev.upshift.proof.monitor.Interceptor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One method of a port. They are found by reflection, so that a new one cannot escape the page of permissions. */
record PortCall(Object port, Method method) {
    static <T> Stream<PortCall> allOf(Class<T> type, T port) {
        return Arrays.stream(type.getMethods()).map(method -> new PortCall(port, method));
    }

    boolean changes() {
        return Interceptor.Call.isChange(method);
    }

    /** Gives each parameter the first of the samples that is of its type. */
    void make(List<Object> samples) {
        Object[] arguments = Arrays.stream(method.getParameterTypes())
                .map(type -> sample(type, samples))
                .toArray();
        try {
            method.invoke(port, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object sample(Class<?> type, List<Object> samples) {
        if (type == int.class || type == long.class) {
            return 1;
        }
        return type == boolean.class
                ? false
                : samples.stream()
                        .filter(type::isInstance)
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(this + " needs a sample of " + type));
    }

    @Override
    public String toString() {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }
}
