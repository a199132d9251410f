package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.CannedRoles;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.RolePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoleCallsTest extends WithFront {
    @Test
    void aPodIdentityRoleIsFoundByItsServiceAccount() {
        assertThat(session.eks().podIdentityRole("kube-system", "karpenter")).contains(CannedRoles.ROLE);
        assertThat(session.eks().podIdentityRole("kube-system", "unbound")).isEmpty();
    }

    @Test
    void anActionUnderAConditionIsUndecidedAndNotDenied() {
        front.roles().denied().add("iam:ListInstanceProfiles");

        RolePermissions permissions = session.iam()
                .simulate(
                        ObjectRef.of("Deployment", "a", "b"),
                        CannedRoles.ROLE,
                        List.of("ec2:DescribeInstanceStatus", "iam:ListInstanceProfiles", "tagged:Modify"));

        assertThat(permissions.denied()).containsExactly("iam:ListInstanceProfiles");
        assertThat(permissions.undecided()).containsExactly("tagged:Modify");
    }
}
