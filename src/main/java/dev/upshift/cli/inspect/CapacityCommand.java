package dev.upshift.cli.inspect;

import picocli.CommandLine.Command;

@Command(
        name = "capacity",
        description = "Check EC2 quotas and capacity for new instances.",
        footer = "  upshift capacity show --cluster shop",
        subcommands = {CapacityShowCommand.class, CapacityProbeCommand.class})
public final class CapacityCommand {}
