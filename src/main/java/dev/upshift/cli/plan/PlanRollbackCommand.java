package dev.upshift.cli.plan;

import dev.upshift.app.Connection;
import dev.upshift.app.PlanService;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.observe.Observer;
import dev.upshift.observe.UpgradeRecords;
import dev.upshift.plan.SavedPlan;
import dev.upshift.port.PortException;
import dev.upshift.port.Ports;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rollback",
        description = "Plan a rollback by one minor version: nodes, add-ons, then the control plane.",
        footer = "  upshift plan rollback --cluster shop --save back.json")
final class PlanRollbackCommand extends PlanSubcommand {
    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Fail unless this is the cluster's previous minor version.")
    private @Nullable KubeVersion to;

    @Mixin
    ConsentOptions consents;

    private @Nullable BeforeUpgrade before;

    @Override
    Observer prepare(Connection connection, Observer observer) {
        Ports ports = connection.ports();
        try {
            before = new UpgradeRecords(ports.backups(), observer.history())
                    .ofLastUpgradeTo(ports.eks().cluster().version())
                    .orElse(null);
        } catch (PortException unread) {
            // The snapshot reports a cluster that cannot be reached, and the plan says that the record is unknown.
            return observer;
        }
        return before == null ? observer : observer.alsoPinning(before.addons());
    }

    @Override
    Function<PlanService, SavedPlan> planner() {
        return planning -> planning.rollback(to, before);
    }
}
