package dev.upshift.cli.release;

import picocli.CommandLine.Command;

@Command(
        name = "release",
        description = "Pin what a cluster runs, and compare two such releases.",
        footer = "  upshift release export --cluster shop --save v2.yaml",
        subcommands = {ReleaseExportCommand.class, ReleaseDiffCommand.class})
public final class ReleaseCommand {}
