package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Owner;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoveCommandsTest {
    private static final String LEAVE = "plan leave-fargate --sandbox box --fargate-profile apps --to-nodegroup new";

    private Shell shell;

    @BeforeEach
    void makeSandbox(@TempDir Path folder) {
        shell = new Shell(folder)
                .withSandbox(ClusterSpec.cluster("shop", "1.32")
                        .with(GroupSpec.named("old").amazonLinux2())
                        .with(GroupSpec.named("new").label("pool", "apps"))
                        .fargateProfile("apps", "shop")
                        .with(WorkloadSpec.deployment("shop", "web"))
                        .with(WorkloadSpec.statefulSet("shop", "db").ownedBy(Owner.FLUX))
                        .with(WorkloadSpec.barePod("shop", "debug"))
                        .with(WorkloadSpec.deployment("ops", "pinned").onNodegroup("old")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                LEAVE,
                LEAVE + " --pin --workload shop/web",
                "plan retire-nodegroup --sandbox box --nodegroup old --to-nodegroup new --pin pool=apps",
                "plan replace-nodegroup --sandbox box --nodegroup old --ami-type BOTTLEROCKET_x86_64 --instance-types m6i.2xlarge,r6i.xlarge",
                "plan upgrade --sandbox box --to 1.33 --replace-nodegroup old"
            })
    void eachPlanIsShownInEveryFormatAndRehearsedToItsEnd(String command) {
        shell.run(command + " --save plan.json -o json").expect(0).json();

        for (String format : List.of("text", "markdown", "html")) {
            assertThat(shell.run("show plan.json -o " + format).expect(0).out()).contains("kubectl");
        }
        assertThat(shell.run("rehearse plan.json --sandbox box -o json")
                        .expect(0)
                        .json()
                        .path("finishes")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void anUpgradeThatReplacesAGroupIsPreviewedAndAppliedAStageAtATime() {
        shell.run("plan upgrade --sandbox box --to 1.33 --replace-nodegroup old --save plan.json")
                .expect(0);

        assertThat(shell.run("apply plan.json --dry-run --all-stages").expect(0).out())
                .contains("1.33/nodegroup/old-al2023");
        shell.run("apply plan.json --yes").expect(5);
        shell.run("apply plan.json --yes --until 1.33/nodegroup/old-al2023").expect(5);

        assertThat(shell.run("apply plan.json --dry-run").expect(0).out()).doesNotContain("1.33/nodegroup/old-al2023");
    }

    @Test
    void someWorkloadsMoveFromASnapshotsPlanAndComeBack() {
        shell.write("upshift.yaml", "canary: {image: mirror.example/pause:3.9}");
        shell.run("snapshot --sandbox box --save snapshot.json").expect(0);
        shell.run(LEAVE.replace("--sandbox box", "--snapshot snapshot.json") + " --workload shop/web --save plan.json")
                .expect(0);
        assertThat(shell.read("plan.json"))
                .contains("mirror.example/pause:3.9")
                .doesNotContain("delete-fargate-profile");

        shell.run("apply plan.json --yes -o json").expect(0).jsonLines();
        shell.run("plan leave-fargate --sandbox box --fargate-profile apps --undo --save back.json")
                .expect(0);
        shell.run("apply back.json --yes").expect(0);

        assertThat(shell.run("plan leave-fargate --sandbox box --fargate-profile apps --undo")
                        .expect(2)
                        .error())
                .contains("has not moved any workload off");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        leave-fargate --fargate-profile app --to-nodegroup new                     | Name one of: apps.
        leave-fargate --fargate-profile apps --to-nodegroup neu                    | Name one of: new and old.
        leave-fargate --fargate-profile apps                                       | Add --to-nodegroup
        leave-fargate --fargate-profile apps --to-nodegroup new --workload web     | shop/db, shop/web
        leave-fargate --fargate-profile apps --to-nodegroup new --pin pool         | is not a label
        leave-fargate --fargate-profile apps --to-nodegroup new --pin pool=other   | do not have the label
        leave-fargate --fargate-profile apps --to-nodegroup new --test-dns         | does not move CoreDNS
        retire-nodegroup --nodegroup older                                         | no managed node group
        retire-nodegroup --nodegroup old --to-nodegroup old                        | the node group that is being retired
        retire-nodegroup --nodegroup new --allow-eviction shop/web                 | would have no effect
        replace-nodegroup --nodegroup new                                          | would be identical to it
        replace-nodegroup --nodegroup old --name new                               | already
        replace-nodegroup --nodegroup old --ami-type al2023                        | is not an AMI type
        replace-nodegroup --nodegroup old --instance-types large                   | is not an instance type
        replace-nodegroup --nodegroup old --launch-template-version 2              | has no launch template
        upgrade --to 1.33 --replace-nodegroup new                                  | does not run Amazon Linux 2
        """)
    void aSlipIsRefusedWithWhatToDo(String command, String words) {
        assertThat(shell.run("plan " + command + " --sandbox box").expect(2).error())
                .contains(words);
    }
}
