package dev.upshift.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where in AWS to look, and as whom. */
final class AwsOptions {
    @Option(names = "--region", paramLabel = "REGION", description = "The cluster's Region, if not the AWS profile's.")
    private @Nullable String region;

    @Option(names = "--profile", paramLabel = "NAME", description = "The AWS profile.")
    private @Nullable String profile;

    @Option(names = "--role-arn", paramLabel = "ARN", description = "An IAM role to assume.")
    private @Nullable String roleArn;

    @Nullable
    String region() {
        return region;
    }

    @Nullable
    String profile() {
        return profile;
    }

    @Nullable
    String roleArn() {
        return roleArn;
    }

    boolean areGiven() {
        return region != null || profile != null || roleArn != null;
    }
}
