package dev.upshift.cli;

import dev.upshift.app.Planning;
import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Consent;
import dev.upshift.plan.SavedPlan;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rollback",
        description = "Plan the way back by one minor: nodes, add-ons, then the control plane.",
        footer = "  upshift plan rollback --cluster shop --save back.json")
final class PlanRollbackCommand extends PlanSubcommand {
    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Refuse unless this is the version before the present one.")
    private @Nullable KubeVersion to;

    @Mixin
    private ConsentOptions consents;

    @Override
    Function<Planning, SavedPlan> planner() {
        return planning -> planning.rollback(to);
    }

    @Override
    Stream<Consent> consents() {
        return consents.given();
    }
}
