package dev.upshift.proof.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.Delivery;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.port.PortException;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The manual step that moves a workload which Argo CD delivers. */
class GitOpsMoveTest {
    private static final Installation FROM_GIT = new Installation(
            LeaveFargateTest.WEB,
            null,
            "default",
            null,
            ObjectKind.APPLICATION.named("shop"),
            new Delivery(
                    List.of(),
                    List.of(new Delivery.Folder("https://git.example/shop.git", "deploy", "main")),
                    null,
                    null,
                    false));

    private static List<String> editWhenTheClusterSays(Supplier<List<Installation>> answer) {
        Sandbox sandbox = Sandbox.of(LeaveFargateTest.shop()
                .with(WorkloadSpec.deployment("shop", "web").ownedBy(Owner.ARGO_CD)));
        Interceptor cluster = call -> {
            if (!call.name().equals("gitOpsInstallations")) {
                return call.proceed();
            }
            assertThat(call.arguments()).containsExactly(Set.of(LeaveFargateTest.WEB));
            return answer.get();
        };
        return Trial.planning(cluster.around(sandbox.ports()), Settings.DEFAULTS)
                .leaveFargate(LeaveFargateTest.EXIT)
                .plan()
                .actions(Action.Handoff.class)
                .findFirst()
                .orElseThrow()
                .edit();
    }

    @Test
    void namesTheApplicationAndItsFolder() {
        assertThat(editWhenTheClusterSays(() -> List.of(FROM_GIT)))
                .endsWith(
                        "It comes from the Argo CD Application shop.",
                        "It applies the path deploy of https://git.example/shop.git (main).",
                        "Then commit, and let Argo CD sync.");
    }

    @Test
    void isStillPlannedIfThoseCannotBeRead() {
        assertThat(editWhenTheClusterSays(() -> {
                    throw new PortException(PortException.Kind.UNAVAILABLE, "No answer.", "Try again.");
                }))
                .endsWith("Then commit, and let Argo CD sync.")
                .noneMatch(line -> line.contains("Application"));
    }
}
