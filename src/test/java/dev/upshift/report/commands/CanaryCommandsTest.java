package dev.upshift.report.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.Steps;
import dev.upshift.plan.planner.node.CanaryScene;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.Ports;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanText;
import dev.upshift.sandbox.Sandbox;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CanaryCommandsTest {
    private static final String CHOSEN = "--selector eks.amazonaws.com/nodegroup=apps,upshift.dev/canary-source";
    private static final SavedPlan SAVED = plan();

    @Test
    void theLaterCommandsFindTheChosenNodesByTheLabelThatTheFirstGivesThem() {
        assertThat(commands("choose-nodes")).contains("label node \"$node\" upshift.dev/canary-source=true");
        assertThat(Stream.of("cordon", "drain", "uncordon", "release-nodes").map(CanaryCommandsTest::commands))
                .allMatch(text -> text.contains(CHOSEN));
        assertThat(commands("release-nodes")).containsSubsequence("scale-down-disabled-", "canary-source-");
        assertThat(commands("move-back")).contains("--selector eks.amazonaws.com/nodegroup=apps-upshift-canary");
    }

    @Test
    void theCopyIsTaggedAndGetsTrafficOnceItIsActive() {
        assertThat(commands("create"))
                .containsSubsequence(
                        "create-nodegroup",
                        "--tags upshift.dev/temporary-copy-of=apps",
                        "nodegroup-active",
                        "--target-group-arns arn:web");
    }

    @Test
    void theSummaryCountsACanaryAndNotItsParts() {
        assertThat(PlanText.summary(SAVED, TextStyle.PLAIN))
                .contains("1 node group, 1 canary\n")
                .doesNotContain("2 drains", "1 soak");
    }

    private static SavedPlan plan() {
        Ports ports = Sandbox.of(CanaryScene.shop()).ports();
        ((AutoScalingPort.Writer) ports.autoScaling())
                .attach(
                        ports.autoScaling()
                                .scalingGroupSettings("apps")
                                .orElseThrow()
                                .name(),
                        new TrafficSource(TrafficSource.Kind.TARGET_GROUP, "arn:web"));
        return Trial.planning(ports, Settings.DEFAULTS)
                .upgrade(CanaryScene.NEXT, Strategy.LOCKSTEP, CanaryScene.canary("1"));
    }

    private static String commands(String step) {
        return String.join(
                "\n", ManualCommands.of(SAVED, Steps.step(SAVED.plan(), "1.33/nodegroup/apps/canary/" + step), 1000));
    }
}
