package dev.upshift.cli;

import picocli.CommandLine.Command;

@Command(
        name = "terraform",
        description = "Work with Terraform's and OpenTofu's plans.",
        footer = "  upshift terraform guard plan.json",
        subcommands = TerraformGuardCommand.class)
final class TerraformCommand {}
