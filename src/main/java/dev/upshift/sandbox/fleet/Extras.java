package dev.upshift.sandbox.fleet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.Service;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's objects that the sandbox only keeps and hands back.
 *
 * @param mappedRoles the ARNs in {@code aws-auth}
 */
public record Extras(
        List<CronJob> cronJobs,
        List<Service> services,
        boolean fargateLogging,
        List<String> mappedRoles,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<EniConfig> eniConfigs) {
    public static final Extras NONE = new Extras(List.of(), List.of(), false, List.of(), List.of());

    public static Extras of(Snapshot snapshot) {
        SnapshotDetails seen = snapshot.detailsOrUnknown();
        return new Extras(
                seen.cronJobs(),
                seen.services(),
                seen.fargateLogging(),
                seen.mappedRoles(),
                snapshot.capacity().eniConfigs());
    }

    public Extras plus(Extras more) {
        return new Extras(
                both(cronJobs, more.cronJobs),
                both(services, more.services),
                fargateLogging || more.fargateLogging,
                both(mappedRoles, more.mappedRoles),
                both(eniConfigs, more.eniConfigs));
    }

    public Extras with(List<CronJob> otherJobs) {
        return new Extras(otherJobs, services, fargateLogging, mappedRoles, eniConfigs);
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
