package dev.upshift.cli.inspect;

import picocli.CommandLine.Command;

@Command(
        name = "terraform",
        description = "Check Terraform and OpenTofu plans.",
        footer = "  upshift terraform guard plan.json",
        subcommands = TerraformGuardCommand.class)
public final class TerraformCommand {}
