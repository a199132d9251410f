package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** rehearse, doctor, capacity and rollback, as a user runs them. */
class RecoveryCommandsTest {
    @TempDir
    private Path folder;

    private Shell shell;
    private String box;
    private Path plan;

    private void given(ClusterSpec spec) {
        shell = new Shell(folder).withSandbox(spec);
        box = "--sandbox " + folder.resolve("box");
        plan = folder.resolve("plan.json");
    }

    private static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("general").nodes(3))
                .with(WorkloadSpec.deployment("shop", "lonely").replicas(1));
    }

    private Shell.Ran plan(String flags) {
        return shell.run(("plan upgrade --to 1.36 " + box + " " + flags).strip(), "--save", plan);
    }

    @Test
    void aRehearsalGivesTimesPeaksAndOutagesAndLeavesTheClusterAlone() {
        given(shop().selfManagedNodes(1, "1.35"));
        plan("").expect(0);
        String before = shell.run("status -o json " + box).out();

        JsonNode rehearsal = shell.run("rehearse -o json", plan).expect(0).json();

        assertThat(rehearsal.at("/peak/instances").asInt()).isEqualTo(6);
        assertThat(rehearsal.at("/peak/vcpus").asInt()).isEqualTo(24);
        assertThat(rehearsal.at("/outages").findValuesAsString("name")).containsExactly("lonely");
        assertThat(rehearsal.at("/notModelled").toString()).contains("manual steps");
        assertThat(shell.run("rehearse -o html", plan).expect(0).out()).contains("<polygon", "1.36/nodegroup/general");
        assertThat(shell.run("status -o json " + box).out()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "no-capacity, 1.36/nodegroup/general, no-capacity",
        "quota-reached, 1.36/nodegroup/general, no-quota",
        "node-never-joins, 1.36/nodegroup/general, nodes-did-not-join",
        "addon-conflict, /addon/, addon-conflict",
        "expired-credentials, 1.36/, credentials-expired"
    })
    void aFaultStopsTheRehearsalWithItsCause(String fault, String step, String cause) {
        given(shop());
        plan("").expect(0);

        JsonNode stop = shell.run("rehearse -o json --fault " + fault, plan)
                .expect(3)
                .json()
                .path("stop");

        assertThat(stop.path("step").asString()).contains(step);
        assertThat(stop.at("/problem/findings/0/rule")
                        .asString(stop.at("/problem/reason").asString()))
                .isEqualTo(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow-pulls", "throttling", "api-outage"})
    void aRunRidesOut(String fault) {
        given(shop());
        plan("").expect(0);

        assertThat(shell.run("rehearse --fault " + fault, plan).expect(0).out()).contains("The plan finishes");
    }

    @Test
    void aRehearsalGoesOnFromWhereAnOfflinePlanStands() {
        given(shop());
        assertThat(plan("--strategy offline").expect(0).out()).contains("This plan causes an outage.");
        shell.run("apply --yes --until offline/1.36/control-plane", plan).expect(5);

        JsonNode rehearsal = shell.run("rehearse -o json", plan).expect(0).json();

        assertThat(rehearsal.at("/steps").findValuesAsString("step"))
                .contains("offline/up/general")
                .doesNotContain("offline/down/general");
    }

    @Test
    void applyPrintsWhatDoctorFinds() {
        given(shop().with(BudgetSpec.named("shop", "lonely").minAvailable("1")));
        Path ignoring = shell.write(
                "ignoring.yaml", "ignores: [{rule: budget-never-allows, reason: a test, expires: 2099-01-01}]");
        shell.run("doctor " + box).expect(0);
        plan("--config " + ignoring).expect(0);

        assertThat(shell.run("apply --yes", plan).expect(1).error())
                .contains("eviction-blocked", "PodDisruptionBudget shop/lonely allows no eviction");
        assertThat(shell.run("doctor -o json " + box).expect(3).json().findValuesAsString("rule"))
                .containsExactly("eviction-blocked", "roll-unfinished");
    }

    @Test
    void whenTheSurgeDoesNotFitThePlannerSaysWhatWouldAndItDoes() {
        given(shop().quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 12));
        assertThat(shell.run("capacity show " + box).expect(0).out())
                .contains("12/12", "The surge of general needs 24 vCPUs");
        assertThat(shell.run("capacity probe --yes -o json " + box)
                        .expect(3)
                        .json()
                        .findValuesAsString("verdict"))
                .containsOnly("no-quota");
        assertThat(plan("").expect(3).error()).contains("--minimal-surge general", "--strategy offline");

        plan("--minimal-surge general").expect(0);
        assertThat(shell.run("rehearse -o json", plan)
                        .expect(0)
                        .json()
                        .at("/peak/instances")
                        .asInt())
                .isZero();
        shell.run("apply --yes", plan).expect(0);
        assertThat(shell.run("capacity show -o json " + box)
                        .json()
                        .at("/entries/0/surge")
                        .asInt())
                .isEqualTo(6);
    }

    @Test
    void aReservedSurgeNeedsItsQuotaOnlyOnce() {
        given(shop().quota(QuotaClass.STANDARD, CapacityType.ON_DEMAND, 36));
        plan("--reserve-surge general").expect(0);
        shell.run("apply --yes --until 1.36/nodegroup/general/reserve", plan).expect(5);
        assertThat(shell.run("doctor " + box).out()).contains("reservation-left (3)");

        shell.run("apply --yes", plan).expect(0);
        assertThat(shell.run("doctor -o json " + box).expect(0).json().path("findings"))
                .isEmpty();
    }

    @Test
    void aProbeAsksFirstAndClearsWhatACrashLeft() {
        given(shop());
        try (SandboxDirectory directory = SandboxDirectory.openForChanges(folder.resolve("box"), Catalog.bundled())) {
            Ports ports = directory.ports();
            ports.ec2()
                    .reserve(
                            new Reservation.Request(
                                    "g6.xlarge",
                                    ClusterSpec.zone(0),
                                    1,
                                    Reservation.PROBE,
                                    ports.clock().now().plusSeconds(600)),
                            new RequestToken("crashed"));
        }
        shell.run("capacity probe " + box).expect(2);

        JsonNode report = shell.run("capacity probe --yes --instance-types g6.* -o json " + box)
                .expect(0)
                .json();

        assertThat(report.path("clearedReservations")).hasSize(1);
        assertThat(report.path("probes").findValuesAsString("instanceType"))
                .isNotEmpty()
                .allMatch(type -> type.startsWith("g6."));
        assertThat(shell.run("doctor -o json " + box).json().path("findings")).isEmpty();
    }

    @Test
    void theWayBackHasADeadlineAndNoUpgradeTakesIt() {
        given(shop());
        shell.run("check --rollback " + box).expect(3);
        plan("").expect(0);
        shell.run("apply --yes", plan).expect(0);

        String deadline = shell.run("status -o json " + box)
                .json()
                .path("rollbackDeadline")
                .asString();
        assertThat(shell.run("check --rollback " + box).expect(0).out()).contains(deadline);
        assertThat(shell.run("plan upgrade --to 1.35 " + box).expect(2).error()).contains("plan rollback");
        shell.run("plan rollback --to 1.34 " + box).expect(2);
        shell.run("plan rollback " + box, "--save", plan).expect(0);
        assertThat(shell.run("show", plan).expect(0).out()).contains("Roll the control plane back to 1.35");
        shell.run("apply --yes", plan).expect(0);
        shell.run("verify --plan", plan).expect(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --minimal-surge nowhere                                                | no managed node group 'nowhere'
            --minimal-surge general --reserve-surge general                        | no surge instances to reserve
            --strategy offline --reserve-surge general                             | launches no extra (surge) instances
            --test-node-after 1.36                                                 | Only an offline upgrade
            --strategy offline --test-node-after 1.34                              | no control plane upgrade to 1.34
            --strategy offline --test-node-group general --test-node-type t3.small | from a launch template
            """)
    void anOptionThatCouldHaveNoEffectIsRefused(String flags, String message) {
        given(shop());

        assertThat(plan(flags).expect(2).error()).contains(message);
    }
}
