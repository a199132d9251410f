package dev.upshift.app.fleet;

import dev.upshift.aws.AwsRegion;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.port.PortException;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a first fleet file from the clusters that AWS lists. */
public record Discovery(List<Fleet.Scope> scopes) {
    private static final Pattern TRIED_FIRST =
            Pattern.compile("(?i).*(dev|test|stag|stg|qa|uat|sandbox|non-?prod|pre-?prod).*");
    private static final String HEADER =
            "# The waves are a guess from the clusters' names. Check them before you apply anything.\n";

    /** @param unread the Regions that could not be listed */
    public record Found(String fleetFile, int clusters, List<UnreadableSource> unread) {}

    public Found find() {
        List<Target.Eks> clusters = new ArrayList<>();
        List<UnreadableSource> unread = new ArrayList<>();
        for (Fleet.Scope scope : scopes) {
            try (AwsRegion region = new AwsRegion(scope)) {
                region.clusterNames()
                        .forEach(name ->
                                clusters.add(new Target.Eks(name, scope.region(), scope.profile(), scope.roleArn())));
            } catch (PortException e) {
                unread.add(
                        e.asUnread(Source.of(Source.Type.CLUSTER, (scope.region() + " " + scope.account()).strip())));
            }
        }
        Map<Boolean, List<Target.Eks>> byWave = clusters.stream()
                .collect(Collectors.partitioningBy(
                        cluster -> TRIED_FIRST.matcher(cluster.name()).matches()));
        String waves = wave("staging\n  soak: 24h", byWave.getOrDefault(true, List.of()))
                + wave("prod", byWave.getOrDefault(false, List.of()));
        return new Found(HEADER + "waves:\n" + waves, clusters.size(), unread);
    }

    private static String wave(String heading, List<Target.Eks> clusters) {
        return clusters.isEmpty()
                ? ""
                : clusters.stream()
                        .map(Discovery::line)
                        .collect(Collectors.joining("", "- name: " + heading + "\n  clusters:\n", ""));
    }

    private static String line(Target.Eks cluster) {
        Stream<Optional<String>> fields = Stream.of(
                field("cluster", cluster.name()),
                field("region", cluster.region()),
                field("profile", cluster.profile()),
                field("roleArn", cluster.roleArn()));
        return fields.flatMap(Optional::stream).collect(Collectors.joining(", ", "  - {", "}\n"));
    }

    private static Optional<String> field(String key, @Nullable String value) {
        return Optional.ofNullable(value).map(text -> key + ": " + Json.MAPPER.writeValueAsString(text));
    }
}
