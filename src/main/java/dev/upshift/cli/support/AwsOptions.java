package dev.upshift.cli.support;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the AWS Region and credentials. */
public final class AwsOptions {
    @Option(
            names = "--region",
            paramLabel = "REGION",
            description = "The cluster's Region (default: from the AWS profile).")
    private @Nullable String region;

    @Option(names = "--profile", paramLabel = "NAME", description = "The AWS profile.")
    private @Nullable String profile;

    @Option(names = "--role-arn", paramLabel = "ARN", description = "An IAM role to assume.")
    private @Nullable String roleArn;

    public @Nullable String region() {
        return region;
    }

    public @Nullable String profile() {
        return profile;
    }

    public @Nullable String roleArn() {
        return roleArn;
    }

    boolean areGiven() {
        return region != null || profile != null || roleArn != null;
    }
}
