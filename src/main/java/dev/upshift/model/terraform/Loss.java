package dev.upshift.model.terraform;

import dev.upshift.model.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Access or data that an in-place update takes away.
 *
 * @param argument where the edit is, such as {@code vpc_config[0].endpoint_public_access}
 * @param subjects the principals, groups, policies or address ranges concerned, if the loss has any
 */
public record Loss(Kind kind, String argument, List<Value> subjects) {

    public enum Kind {
        MAPPINGS(
                "removes the mapping of %s, or one of its groups. Those people or nodes lose that access to the cluster."),
        AWS_AUTH(
                "turns aws-auth off, which cannot be undone. People and nodes that have no access entry are locked out."),
        GROUPS("takes its IAM principal out of %s, so it loses those permissions in the cluster."),
        PUBLIC_ENDPOINT(
                "turns the public endpoint off. People, pipelines and Terraform itself are locked out unless they can reach the VPC."),
        PRIVATE_ENDPOINT(
                "turns the private endpoint off. Nodes and people in the VPC are locked out unless they can reach the public endpoint."),
        ADDRESSES(
                "closes the public endpoint to addresses in %s. People and nodes that connect from those are locked out."),
        AUTO_MODE("turns EKS Auto Mode off, which terminates its nodes."),
        AUDIENCES("no longer accepts the audience %s, so pods with such tokens cannot assume their IAM roles."),
        TRUST("no longer lets %s assume the role."),
        POLICIES("detaches %s, which a cluster or its nodes need."),
        KEY(
                "disables the key. What it encrypts, such as the cluster's Secrets and its volumes, can no longer be read."),
        KEY_USERS(
                "takes the key away from %s. What it encrypts may become unreadable, and the key may become unmanageable."),
        LOGS("shortens the retention, which deletes the control plane's older logs."),
        /** The new value is known only at apply. */
        UNKNOWN("may take access away.");

        private final String predicate;

        Kind(String predicate) {
            this.predicate = predicate;
        }
    }

    /** What the update does, as the rest of a sentence that starts with the resource. */
    public String describe() {
        return kind.predicate.formatted(Words.some(subjects));
    }

    /** The same loss for some of its subjects, or empty if there are none. */
    public Optional<Loss> of(Predicate<String> subject) {
        List<Value> some =
                subjects.stream().filter(value -> subject.test(value.text())).toList();
        return some.isEmpty() ? Optional.empty() : Optional.of(new Loss(kind, argument, some));
    }
}
