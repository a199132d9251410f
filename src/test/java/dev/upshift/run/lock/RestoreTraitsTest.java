package dev.upshift.run.lock;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.plan.Action;
import dev.upshift.plan.ChangedSetting;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.TemporaryAction;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestoreTraitsTest {
    /** The compiler asks its questions of each kind, so an action that borrowed another's kind would escape them. */
    @Test
    void everyTemporaryActionHasAKindOfItsOwn() {
        List<String> kinds = new ClassFileImporter()
                .importClasses(TemporaryAction.class.getPermittedSubclasses()).stream()
                        .filter(action -> !action.isEquivalentTo(Action.ReserveCapacity.class))
                        .flatMap(action -> action.getFieldAccessesFromSelf().stream())
                        .filter(access -> access.getTargetOwner().isEquivalentTo(ChangedSetting.Kind.class))
                        .map(access -> access.getTarget().getName())
                        .toList();

        assertThat(kinds)
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(ChangedSetting.Kind.values())
                        .map(Enum::name)
                        .toList());
    }

    @Test
    void anEmptiedNodeGroupIsDownAndATestNodeIsNot() {
        assertThat(RestoreTraits.of(restoreTo(2)))
                .isEqualTo(new RestoreTraits(
                        "Node group general is cordoned or scaled to zero. Its desired size was 2.",
                        RestoreTraits.Outage.CAUSES,
                        RestoreTraits.Phase.MOST));
        assertThat(RestoreTraits.of(restoreTo(0)).outage()).isEqualTo(RestoreTraits.Outage.ACCOMPANIES);
    }

    @Test
    void aCordonOfSomeNodesIsAPlainSentence() {
        DrainTarget old = new DrainTarget.Outdated("own", 2, KubeVersion.parse("1.33"));

        assertThat(RestoreTraits.of(new MigrationAction.SetCordon(old, false)).description())
                .isEqualTo("The old nodes of Auto Scaling group own are cordoned.");
    }

    private static TemporaryAction restoreTo(int desired) {
        return new Action.ScaleNodegroup("general", new Nodegroup.Scaling(0, 3, desired), List.of(), 0);
    }
}
