package dev.upshift.cli.fleet;

import picocli.CommandLine.Command;

@Command(
        name = "fleet",
        description = "Read and upgrade many clusters, in waves.",
        footer = "  upshift fleet status fleet.yaml",
        subcommands = {
            FleetInitCommand.class,
            FleetStatusCommand.class,
            FleetCheckCommand.class,
            FleetPlanCommand.class,
            FleetApplyCommand.class,
            FleetJobsCommand.class
        })
public final class FleetCommand {}
