package dev.upshift.sandbox.fleet;

import dev.upshift.model.Surroundings;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.Service;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's objects that only moving workloads looks at.
 *
 * @param mappedRoles the ARNs in {@code aws-auth}
 */
public record Extras(List<CronJob> cronJobs, List<Service> services, boolean fargateLogging, List<String> mappedRoles) {
    public static final Extras NONE = new Extras(List.of(), List.of(), false, List.of());

    public static Extras of(Surroundings seen) {
        return new Extras(seen.cronJobs(), seen.services(), seen.fargateLogging(), seen.mappedRoles());
    }

    public Extras plus(Extras more) {
        return new Extras(
                both(cronJobs, more.cronJobs),
                both(services, more.services),
                fargateLogging || more.fargateLogging,
                both(mappedRoles, more.mappedRoles));
    }

    public Extras with(List<CronJob> otherJobs) {
        return new Extras(otherJobs, services, fargateLogging, mappedRoles);
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
