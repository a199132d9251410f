package dev.upshift.terraform;

import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.Ties;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a resource depends on, and what it provides to others. */
record TiesReader(String type, ResourceKind kind, Effect effect, ArgumentChange change) {
    static final Set<String> ARGUMENTS = Set.of(
            "id",
            "tags",
            "tags_all",
            "vpc_config",
            "access_config",
            "compute_config",
            "subnet_ids",
            "vpc_security_group_ids",
            "network_interfaces",
            "security_group_id",
            "protocol",
            "ip_protocol",
            "from_port",
            "to_port",
            "role",
            "roles",
            "role_arn",
            "node_role_arn",
            "pod_execution_role_arn",
            "principal_arn",
            "policy_arn",
            "instance_refresh");

    /** The AWS managed policies that a cluster, its nodes and its add-ons work with. */
    static final Predicate<String> IS_EKS_POLICY = Pattern.compile(
                    ":aws:policy/(service-role/)?Amazon(EKS|EC2ContainerRegistry(ReadOnly|PullOnly)|E[BF]SCSIDriver)")
            .asPredicate();

    private static final Predicate<String> IS_CLUSTER_TAG = Pattern.compile(
                    "kubernetes\\.io/(cluster|role)/.*|karpenter\\.sh/discovery")
            .asMatchPredicate();
    private static final List<Integer> API_SERVER_AND_KUBELET = List.of(443, 10250);

    Ties ties() {
        Ties ties = new Ties(
                setOf(serves()),
                setOf(uses()),
                setOf(principals().map(Ties::principal)),
                setOf(Arrays.stream(Ties.Mark.values()).filter(this::has)));
        return ties.equals(Ties.NONE) ? Ties.NONE : ties;
    }

    /** A plan may update any number of network resources, and their ids matter only when they are destroyed. */
    private Stream<String> serves() {
        if (effect == Effect.UPDATE && kind != ResourceKind.ROLE) {
            return Stream.empty();
        }
        return switch (kind) {
            case NETWORK -> change.texts("id");
            case NETWORK_RULE -> change.texts("security_group_id");
            case ROLE -> change.before().texts("name").map(Ties::role);
            case ROLE_POLICY -> change.texts("role", "roles").map(Ties::role);
            default -> Stream.empty();
        };
    }

    private Stream<String> uses() {
        if (!kind.isContext()) {
            return Stream.empty();
        }
        return Stream.concat(
                change.texts(
                        "vpc_config[0].vpc_id",
                        "vpc_config[0].subnet_ids",
                        "vpc_config[0].security_group_ids",
                        "vpc_config[0].cluster_security_group_id",
                        "subnet_ids",
                        "vpc_security_group_ids",
                        "network_interfaces[0].security_groups"),
                change.texts(
                                "role",
                                "role_arn",
                                "node_role_arn",
                                "pod_execution_role_arn",
                                "compute_config[0].node_role_arn")
                        .map(Ties::role));
    }

    private Stream<String> principals() {
        return switch (kind) {
            case ACCESS_ENTRY -> change.texts("principal_arn");
            case AWS_AUTH ->
                Stream.of(change.before(), change.after())
                        .flatMap(side -> new KubernetesResource(type, side).mappings().keySet().stream());
            default -> Stream.empty();
        };
    }

    private boolean has(Ties.Mark mark) {
        return switch (mark) {
            case FOR_A_CLUSTER -> kind != ResourceKind.OTHER && isForACluster();
            case CLUSTER_PORTS -> kind == ResourceKind.NETWORK_RULE && coversClusterPorts(change.before());
            case IGNORES_AWS_AUTH ->
                kind == ResourceKind.CLUSTER
                        && change.before().texts(LossReader.AUTHENTICATION_MODE).anyMatch("API"::equals);
            case REFRESHES_INSTANCES -> kind == ResourceKind.SCALING_GROUP && refreshesInstances();
            case FOLLOWS_OTHERS ->
                change.unknown().touchesAny() && change.changed().findAny().isEmpty();
        };
    }

    private boolean isForACluster() {
        return Stream.of("tags", "tags_all")
                        .flatMap(tags -> change.before().at(tags).propertyNames().stream())
                        .anyMatch(IS_CLUSTER_TAG)
                || change.texts("policy_arn").anyMatch(IS_EKS_POLICY)
                || change.texts("name").anyMatch(name -> name.startsWith("/aws/eks/"));
    }

    private static boolean coversClusterPorts(Arguments rule) {
        return Stream.concat(rule.texts("protocol"), rule.texts("ip_protocol")).anyMatch(Set.of("-1", "all")::contains)
                || API_SERVER_AND_KUBELET.stream()
                        .anyMatch(port -> rule.at("from_port").asInt(0) <= port
                                && port <= rule.at("to_port").asInt(0));
    }

    private boolean refreshesInstances() {
        return change.after().at("instance_refresh[0]").isObject()
                && Stream.concat(
                                Stream.of("launch_template", "launch_configuration", "mixed_instances_policy"),
                                change.after().texts("instance_refresh[0].triggers"))
                        .anyMatch(change::mayChange);
    }

    private static <T> Set<T> setOf(Stream<T> items) {
        return items.collect(Collectors.toUnmodifiableSet());
    }
}
