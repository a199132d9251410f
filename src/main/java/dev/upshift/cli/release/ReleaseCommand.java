package dev.upshift.cli.release;

import picocli.CommandLine.Command;

@Command(
        name = "release",
        description = "Record the versions that a cluster runs in a release file, and compare releases.",
        footer = "  upshift release export --cluster shop --save v2.yaml",
        subcommands = {ReleaseExportCommand.class, ReleaseDiffCommand.class})
public final class ReleaseCommand {}
