package dev.upshift.aws;

import static dev.upshift.aws.CannedAws.COREDNS;
import static dev.upshift.aws.CannedAws.TEMPLATE;
import static dev.upshift.aws.CannedAws.V1_33;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.port.EksPort.Conflicts;
import dev.upshift.port.EksPort.NodegroupVersionRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangingTest extends WithFront {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHopIsForcedOnlyWhenAsked(boolean force) {
        Update update = eks.updateClusterVersion(V1_33, force, TOKEN);

        assertThat(model.changes).containsExactly(List.of(V1_33, force, TOKEN));
        assertThat(update.state()).isEqualTo(Update.State.IN_PROGRESS);
    }

    @Test
    void aRollSendsWhatItWasGivenAndNothingElse() {
        var eksAmi = new NodegroupVersionRequest("general", V1_33, "1.33.5-20260120", null, false);
        var customAmi = new NodegroupVersionRequest("custom", null, null, TEMPLATE, true);

        eks.updateNodegroupVersion(eksAmi, TOKEN);
        Update update = eks.updateNodegroupVersion(customAmi, TOKEN);

        assertThat(model.changes).containsExactly(List.of(eksAmi, TOKEN), List.of(customAmi, TOKEN));
        assertThat(update.subject()).isEqualTo(UpdateSubject.nodegroup("custom"));
    }

    @Test
    void aChangeOfRollSettingsLeavesTheSizesAlone() {
        UpdateConfig config = new UpdateConfig(null, 50, UpdateConfig.Strategy.MINIMAL);

        eks.updateNodegroupConfig("general", config, TOKEN);

        assertThat(model.changes).containsExactly(List.of("general", config, TOKEN));
        assertThat(front.calls().get(0).input().has("scalingConfig")).isFalse();
    }

    @Test
    void anAddonKeepsItsValuesAndRoleAndItsPodIdentityIsNotMentioned() {
        var request = new AddonRequest(
                "coredns", COREDNS, Conflicts.PRESERVE, "replicaCount: 3\n", "arn:aws:iam::111122223333:role/dns");

        eks.updateAddon(request, TOKEN);

        assertThat(model.changes).containsExactly(List.of(request, TOKEN));
        assertThat(front.calls().get(0).input().has("podIdentityAssociations")).isFalse();
    }

    @Test
    void anAddonIsCreatedOverTheSelfManagedCopy() {
        var request = new AddonRequest("coredns", COREDNS, Conflicts.OVERWRITE, "{}", null);

        assertThat(eks.createAddon(request, TOKEN))
                .isEqualTo(model.addon("coredns").orElseThrow());
        assertThat(model.changes).containsExactly(List.of(request, TOKEN));
    }

    @Test
    void aTemplateVersionIsCopiedWithOnlyItsImageChanged() {
        LaunchTemplateVersion created = ec2.createLaunchTemplateVersion(TEMPLATE, "ami-0new", "for 1.33", TOKEN);

        assertThat(created).isEqualTo(new LaunchTemplateVersion("lt-0abc", 4, "for 1.33", "ami-0new", "c7g.large"));
        assertThat(model.changes).containsExactly(List.of(TEMPLATE, "ami-0new", "for 1.33", TOKEN));
        assertThat(front.calls("ec2:CreateLaunchTemplateVersion").get(0).input().propertyNames())
                .filteredOn(name -> name.startsWith("LaunchTemplateData"))
                .containsExactly("LaunchTemplateData.ImageId");
    }

    @Test
    void aChangeWhoseAnswerIsLostIsSentAgainWithTheSameToken() {
        faults.loseAnswer("eks:UpdateClusterVersion");

        eks.updateClusterVersion(V1_33, false, TOKEN);

        assertThat(model.changes).hasSize(2).containsOnly(List.of(V1_33, false, TOKEN));
    }
}
