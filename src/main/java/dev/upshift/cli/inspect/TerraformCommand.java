package dev.upshift.cli.inspect;

import picocli.CommandLine.Command;

@Command(
        name = "terraform",
        description = "Work with Terraform's and OpenTofu's plans.",
        footer = "  upshift terraform guard plan.json",
        subcommands = TerraformGuardCommand.class)
public final class TerraformCommand {}
