package dev.upshift.proof.rollback;

import static dev.upshift.proof.RollbackScene.RECOVERED;
import static dev.upshift.proof.RollbackScene.WEB;
import static dev.upshift.proof.RollbackScene.shop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.port.BackupPort;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.RollbackScene;
import dev.upshift.sandbox.spec.AddonOffering;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an upgrade records for a later rollback, and what the rollback makes of it. */
class RollbackRecordTest {
    @TempDir
    private Path folder;

    @Test
    void failsIfWhatWasHealthyBeforeTheUpgradeDoesNotRecover() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.upgrade(0);
        scene.crash(WEB, true);
        scene.planRollback(0);

        assertThat(scene.applyRollback(1))
                .contains("back at 1.35, but the applications have not recovered", "shop/web");

        scene.crash(WEB, false);
        assertThat(scene.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void expectsWhatBecameHealthyBetweenPlanningAndUpgrading() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.crash(WEB, true);
        scene.run(0, "plan upgrade --to 1.36 --sandbox BOX --save UP");
        scene.crash(WEB, false);
        scene.run(0, "apply UP --yes");
        scene.crash(WEB, true);
        scene.planRollback(0);

        assertThat(scene.applyRollback(1)).contains("have not recovered");
    }

    @Test
    void doesNotExpectWhatWasBrokenBeforeTheUpgrade() {
        RollbackScene scene = new RollbackScene(shop().with(WorkloadSpec.deployment("shop", "old")), folder);
        scene.crash(ObjectRef.of("Deployment", "shop", "old"), true);
        scene.upgrade(0);
        scene.planRollback(0);

        assertThat(scene.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void anUpgradeThatCannotRecordGoesOnAndItsRollbackSaysWhatIsUnknown() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.interceptor = call -> {
            if (call.isTo(BackupPort.class)
                    && call.isChange()
                    && call.argument(0, String.class).startsWith("upshift-before")) {
                throw new PortException(PortException.Kind.REFUSED, "A policy refused it.", "Correct it.");
            }
            return call.proceed();
        };
        assertThat(scene.upgrade(0)).contains("upshift-before-1.36-1 could not be written");
        scene.crash(WEB, true);
        scene.planRollback(0);

        assertThat(scene.applyRollback(0)).contains("may not have recovered", "shop/web", "is unknown");
    }

    @Test
    void aSecondUpgradeToOneVersionHasARecordOfItsOwn() {
        RollbackScene first = new RollbackScene(shop(), folder);
        first.upgrade(0);
        first.planRollback(0);
        first.applyRollback(0);
        first.crash(WEB, true);

        RollbackScene second = new RollbackScene(first.sandbox, folder);
        second.upgrade(0);
        second.planRollback(0);

        assertThat(second.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void addonsReturnToTheVersionsThatRanBefore() {
        AddonOffering offering = new AddonOffering(
                List.of(
                        agent("v1.0.0-eksbuild.9", 35),
                        agent("v1.0.0-eksbuild.14", 35),
                        agent("v2.0.0-eksbuild.1", 36)),
                List.of());
        RollbackScene scene = new RollbackScene(
                shop().with(AddonSpec.managed("agent")
                        .version("v1.0.0-eksbuild.9")
                        .offering(offering)),
                folder);
        scene.run(0, "plan upgrade --to 1.36 --sandbox BOX --save UP");
        scene.run(0, "apply UP --yes");
        scene.sandbox
                .ports()
                .eks()
                .updateAddon(
                        new EksPort.AddonRequest(
                                "agent", Version.parse("v2.0.0-eksbuild.1"), EksPort.Conflicts.PRESERVE, null, null),
                        new RequestToken("by-hand"));
        scene.sandbox.sleep(Duration.ofMinutes(5));

        scene.planRollback(0);
        scene.applyRollback(0);

        assertThat(scene.world.addons()).containsEntry("agent", Version.parse("v1.0.0-eksbuild.9"));
    }

    @Test
    void anOfflineUpgradeRecordsTheHealthFromBeforeItsOutage() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.run(0, "plan upgrade --to 1.36 --strategy offline --sandbox BOX --save UP");
        scene.run(0, "apply UP --yes");
        scene.crash(WEB, true);
        scene.planRollback(0);

        assertThat(scene.applyRollback(1)).contains("but the applications have not recovered");
    }

    @Test
    void anUpgradeThatIsAManualStepRecordsTheHealthToo() throws IOException {
        RollbackScene scene = new RollbackScene(shop(), folder);
        Path settings =
                Files.writeString(folder.resolve("upshift.yaml"), "owners: [{object: Cluster/shop, owner: eksctl}]");
        scene.upgrade(5);
        scene.sandbox.ports().eks().updateClusterVersion(KubeVersion.parse("1.36"), false, new RequestToken("by-hand"));
        scene.run(0, "apply UP --yes");
        Files.delete(settings);
        scene.planRollback(0);

        assertThat(scene.applyRollback(0)).contains(RECOVERED);
    }

    @Test
    void aRecordThatMayNotBeReadIsUnknown() {
        RollbackScene scene = new RollbackScene(shop(), folder);
        scene.upgrade(0);
        scene.planRollback(0);
        scene.interceptor = call -> {
            if (call.isTo(BackupPort.class) && call.argument(0, String.class).startsWith("upshift-before")) {
                throw PortException.denied("get secrets", "It is forbidden.", null);
            }
            return call.proceed();
        };

        assertThat(scene.applyRollback(0)).contains("Every workload is healthy", "is unknown");
    }

    private static AddonVersion agent(String version, int oldestMinor) {
        List<KubeVersion> clusters = new KubeVersion(1, oldestMinor - 1).upgradesTo(KubeVersion.parse("1.36"));
        return new AddonVersion("agent", Version.parse(version), clusters, List.of(), false);
    }
}
