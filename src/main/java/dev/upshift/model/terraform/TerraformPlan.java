package dev.upshift.model.terraform;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * @param resources all that change or have drifted, and those that are {@linkplain ResourceKind#isContext context}. A state has only those of EKS.
 * @param drift what was changed outside Terraform
 * @param pinnedReleases the blocks that set {@code release_version}; missing if the plan has no configuration
 * @param deferred how many changes Terraform could not plan yet
 */
public record TerraformPlan(
        List<Resource> resources,
        List<Resource> drift,
        @Nullable Set<String> pinnedReleases,
        int deferred) {
    public Stream<Resource> changes() {
        return resources.stream().filter(Resource::changes);
    }

    public Stream<Resource> all(ResourceKind kind) {
        return resources.stream().filter(resource -> resource.kind() == kind);
    }

    /** Where it is both a resource and a data source, only the former shows its coming version. */
    public Optional<Resource> clusterOf(Resource member) {
        return member.value(Attribute.CLUSTER_NAME)
                .flatMap(name -> all(ResourceKind.CLUSTER)
                        .filter(cluster -> cluster.belongsTo(name.text()) && cluster.effect() != Effect.DESTROY)
                        .max(Comparator.comparing(Resource::managed)));
    }
}
