package dev.upshift.cli.plan;

import picocli.CommandLine.Command;

@Command(
        name = "plan",
        description = "Plan the steps of a change. Planning changes nothing.",
        footer = "  upshift plan upgrade --cluster shop --to 1.36 --save plan.json",
        subcommands = {
            PlanUpgradeCommand.class,
            PlanNodesCommand.class,
            PlanAddonsCommand.class,
            PlanRollbackCommand.class,
            PlanLeaveFargateCommand.class,
            PlanRetireNodegroupCommand.class,
            PlanReplaceNodegroupCommand.class,
            PlanControllerCommand.class
        })
public final class PlanCommand {}
