package dev.upshift.model.terraform;

import java.util.Set;

/**
 * How a resource is tied to others. No report shows these identifiers.
 *
 * @param serves the subnet, security group, VPC or IAM role that it is, or is a part of
 * @param uses those that it depends on
 * @param principals the IAM principals that it lets into the cluster, before the apply or after it
 */
public record Ties(Set<String> serves, Set<String> uses, Set<String> principals, Set<Mark> marks) {
    public static final Ties NONE = new Ties(Set.of(), Set.of(), Set.of(), Set.of());

    public enum Mark {
        /** A tag, its name or the AWS managed policy that it attaches shows that it is for a cluster. */
        FOR_A_CLUSTER,
        /** A security group rule that covers the port of the API server or of the kubelet. */
        CLUSTER_PORTS,
        /** A cluster that has access entries only, and so ignores aws-auth. */
        IGNORES_AWS_AUTH,
        /** An Auto Scaling group whose update starts an instance refresh. */
        REFRESHES_INSTANCES,
        /** An update that sets no known value: it only follows from the changes of other resources. */
        FOLLOWS_OTHERS
    }

    /** A role is given by its ARN, with or without its path, or by its name alone. Returns one form for all of these. */
    public static String role(String arnOrName) {
        return "role/" + arnOrName.substring(arnOrName.lastIndexOf('/') + 1);
    }

    /** aws-auth leaves the path out of a role's ARN, and an access entry does not. */
    public static String principal(String arn) {
        return arn.replaceFirst(":role/.*/", ":role/");
    }

    public boolean has(Mark mark) {
        return marks.contains(mark);
    }
}
