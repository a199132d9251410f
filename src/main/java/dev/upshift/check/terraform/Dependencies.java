package dev.upshift.check.terraform;

import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Loss;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Ties;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the clusters of a Terraform plan depend on, as far as the plan shows it. */
final class Dependencies {
    private final Set<String> used;
    private final Set<String> endingRoles;
    private final Set<String> withAccessEntry;
    private final Set<String> inAwsAuth;
    private final Set<String> rolesWithAccess;
    private final boolean hidesNetwork;
    private final boolean ignoresAwsAuth;

    Dependencies(TerraformPlan plan) {
        List<Resource> clusters = plan.all(ResourceKind.CLUSTER).toList();
        used = gather(plan.resources().stream(), Ties::uses);
        endingRoles =
                gather(plan.all(ResourceKind.ROLE).filter(role -> role.effect().endsObject()), Ties::serves);
        withAccessEntry = gather(
                plan.all(ResourceKind.ACCESS_ENTRY).filter(entry -> entry.effect() != Effect.DESTROY),
                Ties::principals);
        inAwsAuth = gather(plan.all(ResourceKind.AWS_AUTH), Ties::principals);
        rolesWithAccess = Stream.concat(withAccessEntry.stream(), inAwsAuth.stream())
                .map(Ties::role)
                .collect(Collectors.toSet());
        hidesNetwork = clusters.stream()
                .anyMatch(cluster -> cluster.effect() != Effect.CREATE
                        && cluster.ties().uses().stream().noneMatch(id -> id.startsWith("subnet-")));
        ignoresAwsAuth = !clusters.isEmpty()
                && clusters.stream().allMatch(cluster -> cluster.ties().has(Ties.Mark.IGNORES_AWS_AUTH));
    }

    /** Whether destroying the resource breaks a cluster, locks someone out of it, or deletes data. */
    boolean isVital(Resource resource) {
        boolean forACluster = resource.ties().has(Ties.Mark.FOR_A_CLUSTER);
        return switch (resource.kind()) {
            case OTHER, KEY_POLICY -> false;
            case AWS_AUTH -> !ignoresAwsAuth;
            case LOG_GROUP -> forACluster;
            case NETWORK -> forACluster || hidesNetwork || serves(resource, used);
            case NETWORK_RULE -> resource.ties().has(Ties.Mark.CLUSTER_PORTS) && serves(resource, used);
            // A role takes its policies with it, and has a finding of its own.
            case ROLE_POLICY -> (forACluster || serves(resource, used)) && !serves(resource, endingRoles);
            default -> true;
        };
    }

    /** The part of an update's loss that matters to a cluster. */
    Optional<Loss> harmOf(Resource resource, Loss loss) {
        if (resource.kind() != ResourceKind.KEY_POLICY && !isVital(resource)) {
            return Optional.empty();
        }
        if (resource.kind() == ResourceKind.ROLE && !serves(resource, used) && !serves(resource, rolesWithAccess)) {
            return loss.kind() == Loss.Kind.UNKNOWN
                    ? Optional.empty()
                    : loss.of(subject -> loss.kind() == Loss.Kind.POLICIES || isClusterIdentity(subject));
        }
        return switch (loss.kind()) {
            // An access entry takes precedence over aws-auth.
            case MAPPINGS -> loss.of(principal -> !withAccessEntry.contains(Ties.principal(principal)));
            case AWS_AUTH ->
                Optional.of(loss).filter(unused -> inAwsAuth.isEmpty() || !withAccessEntry.containsAll(inAwsAuth));
            default -> Optional.of(loss);
        };
    }

    /** The services behind clusters, nodes and Pod Identity, and a cluster's OIDC provider. */
    private static boolean isClusterIdentity(String principal) {
        return principal.matches(
                "(ec2|eks|pods\\.eks|eks-fargate-pods)\\.amazonaws\\.com.*|.*:oidc-provider/oidc[.-]eks\\..*");
    }

    private static boolean serves(Resource resource, Set<String> things) {
        return resource.ties().serves().stream().anyMatch(things::contains);
    }

    private static Set<String> gather(Stream<Resource> resources, Function<Ties, Set<String>> part) {
        return resources
                .flatMap(resource -> part.apply(resource.ties()).stream())
                .collect(Collectors.toSet());
    }
}
