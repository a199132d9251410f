package dev.upshift.model.aws.ec2;

import org.jspecify.annotations.Nullable;

/** One version of a launch template, without its user data. */
public record LaunchTemplateVersion(
        String templateId,
        long version,
        String description,
        @Nullable String imageId,
        @Nullable String instanceType) {}
