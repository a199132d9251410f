package dev.upshift.port;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import dev.upshift.model.aws.Nodegroup;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks IAM what the identity that runs Upshift may do, without doing it. */
public interface IamPort {
    /** The ARN of the IAM user or role behind the credentials. */
    String caller();

    /** An EKS node group, add-on or Fargate profile, or an Auto Scaling group. Empty if it does not exist. */
    Optional<Resource> resource(ObjectRef ref);

    /** Whether that version tags what is launched from it. */
    boolean setsTags(Nodegroup.Template template);

    Map<Permission.Iam, Decision> simulate(String principal, Set<Permission.Iam> permissions);

    /** A resource as IAM policies see it. */
    record Resource(String arn, Map<String, String> tags) {}
}
