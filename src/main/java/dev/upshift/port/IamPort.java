package dev.upshift.port;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.RolePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks IAM what an identity may do, without doing it. */
public interface IamPort {
    /** Which of these actions the role of a workload lacks. */
    RolePermissions simulate(ObjectRef workload, String roleArn, List<String> actions);

    /** About the identity that runs Upshift. A sandbox has no such identity, so only the real adapter has this. */
    interface Caller extends IamPort {
        /** The ARN of the IAM user or role behind the credentials. */
        String caller();

        /** An EKS node group, add-on or Fargate profile, or an Auto Scaling group. Empty if it does not exist. */
        Optional<Resource> resource(ObjectRef ref);

        /** Whether that version tags what is launched from it. */
        boolean setsTags(Nodegroup.Template template);

        Map<Permission.Iam, Decision> simulate(String principal, Set<Permission.Iam> permissions);
    }

    /** A resource as IAM policies see it. */
    record Resource(String arn, Map<String, String> tags) {}
}
