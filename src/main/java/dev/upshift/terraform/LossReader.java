package dev.upshift.terraform;

import dev.upshift.model.IpRange;
import dev.upshift.model.terraform.Loss;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.BooleanNode;

/** Finds the access or the data that an in-place update takes away. Whether the cluster needs it is not judged here. */
record LossReader(String type, ResourceKind kind, ArgumentChange change) {
    static final Set<String> ARGUMENTS = Set.of(
            "access_config",
            "vpc_config",
            "compute_config",
            "kubernetes_groups",
            "client_id_list",
            "assume_role_policy",
            "managed_policy_arns",
            "is_enabled",
            "enabled",
            "policy",
            "retention_in_days");
    static final String AUTHENTICATION_MODE = "access_config[0].authentication_mode";

    private static final String PUBLIC_ACCESS = "vpc_config[0].endpoint_public_access";

    List<Loss> losses() {
        Stream<Optional<Loss>> losses = switch (kind) {
            case CLUSTER ->
                Stream.of(
                        awsAuthTurnedOff(),
                        turnedOff(Loss.Kind.PUBLIC_ENDPOINT, PUBLIC_ACCESS),
                        turnedOff(Loss.Kind.PRIVATE_ENDPOINT, "vpc_config[0].endpoint_private_access"),
                        turnedOff(Loss.Kind.AUTO_MODE, "compute_config[0].enabled"),
                        narrowedRanges());
            case AWS_AUTH -> Stream.of(lostMappings());
            case ACCESS_ENTRY -> Stream.of(removed(Loss.Kind.GROUPS, "kubernetes_groups"));
            case OIDC_PROVIDER -> Stream.of(removed(Loss.Kind.AUDIENCES, "client_id_list"));
            case ROLE ->
                Stream.of(
                        lostPrincipals(Loss.Kind.TRUST, "assume_role_policy"),
                        removed(Loss.Kind.POLICIES, "managed_policy_arns")
                                .flatMap(loss -> loss.of(TiesReader.IS_EKS_POLICY)));
            case KEY, KEY_POLICY ->
                Stream.of(turnedOff(Loss.Kind.KEY, "is_enabled"), turnedOff(Loss.Kind.KEY, "enabled"), lostKeyUsers());
            case LOG_GROUP -> Stream.of(shorterRetention());
            default -> Stream.empty();
        };
        return losses.flatMap(Optional::stream).toList();
    }

    private Optional<Loss> awsAuthTurnedOff() {
        return when(
                change.before().texts(AUTHENTICATION_MODE).anyMatch(mode -> mode.endsWith("CONFIG_MAP"))
                        && change.after().texts(AUTHENTICATION_MODE).anyMatch("API"::equals),
                Loss.Kind.AWS_AUTH,
                AUTHENTICATION_MODE);
    }

    private Optional<Loss> turnedOff(Loss.Kind loss, String path) {
        return when(
                change.before().at(path).equals(BooleanNode.TRUE)
                        && change.after().at(path).equals(BooleanNode.FALSE),
                loss,
                path);
    }

    /** Zero days means for ever. */
    private Optional<Loss> shorterRetention() {
        String path = "retention_in_days";
        int before = change.before().at(path).asInt(0);
        int after = change.after().at(path).asInt(0);
        return when(after > 0 && (before == 0 || after < before), Loss.Kind.LOGS, path);
    }

    /** Without a list, the endpoint keeps the ranges that it has. */
    private Optional<Loss> narrowedRanges() {
        String path = "vpc_config[0].public_access_cidrs";
        boolean staysPublic = Stream.of(change.before(), change.after())
                .noneMatch(side -> side.at(PUBLIC_ACCESS).equals(BooleanNode.FALSE));
        List<String> open = change.after().texts(path).toList();
        if (!staysPublic || (open.isEmpty() && !change.unknown().touchesAt(path))) {
            return Optional.empty();
        }
        return lost(
                Loss.Kind.ADDRESSES,
                path,
                change.before().texts(path).filter(range -> open.stream().noneMatch(wider -> contains(wider, range))));
    }

    private static boolean contains(String wider, String range) {
        return wider.equals(range)
                || IpRange.tryParse(wider)
                        .flatMap(outer -> IpRange.tryParse(range).filter(outer::contains))
                        .isPresent();
    }

    private Optional<Loss> lostMappings() {
        KubernetesResource before = new KubernetesResource(type, change.before());
        Map<String, Set<String>> after = new KubernetesResource(type, change.after()).mappings();
        return lost(
                Loss.Kind.MAPPINGS,
                before.dataArgument(),
                before.mappings().entrySet().stream()
                        .filter(mapping -> !after.containsKey(mapping.getKey())
                                || !after.get(mapping.getKey()).containsAll(mapping.getValue()))
                        .map(Map.Entry::getKey));
    }

    /**
     * While the policy allows the account itself, IAM policies can still grant the key. The EKS module makes whoever
     * plans the key's administrator, so that principal comes and goes.
     */
    private Optional<Loss> lostKeyUsers() {
        Predicate<String> isAccount = principal -> principal.endsWith(":root");
        boolean delegates =
                PolicyDocument.at(change.after(), "policy").allowed().anyMatch(isAccount);
        return lostPrincipals(Loss.Kind.KEY_USERS, "policy")
                .flatMap(loss -> delegates ? loss.of(isAccount) : Optional.of(loss));
    }

    private Optional<Loss> lostPrincipals(Loss.Kind loss, String path) {
        PolicyDocument after = PolicyDocument.at(change.after(), path);
        return lost(
                loss,
                path,
                PolicyDocument.at(change.before(), path).allowed().filter(principal -> !after.allows(principal)));
    }

    private Optional<Loss> removed(Loss.Kind loss, String path) {
        Set<String> after = change.after().texts(path).collect(Collectors.toSet());
        return lost(loss, path, change.before().texts(path).filter(item -> !after.contains(item)));
    }

    /** What is missing from a value that is not known yet may well be in it. */
    private Optional<Loss> lost(Loss.Kind loss, String path, Stream<String> missing) {
        List<Value> subjects =
                missing.distinct().map(text -> change.value(path, text)).toList();
        return subjects.isEmpty()
                ? Optional.empty()
                : Optional.of(new Loss(change.unknown().touchesAt(path) ? Loss.Kind.UNKNOWN : loss, path, subjects));
    }

    private static Optional<Loss> when(boolean holds, Loss.Kind loss, String path) {
        return holds ? Optional.of(new Loss(loss, path, List.of())) : Optional.empty();
    }
}
