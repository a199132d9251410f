package dev.upshift.cli.setup;

import picocli.CommandLine.Command;

@Command(
        name = "sandbox",
        description = "Work with simulated clusters, which need no account.",
        footer = "  upshift sandbox create box",
        subcommands = SandboxCreateCommand.class)
public final class SandboxCommand {}
