package dev.upshift.model.aws.ec2;

import org.jspecify.annotations.Nullable;

/**
 * A running instance of the cluster that is in no managed node group.
 *
 * @param role the ARN of its instance profile's role; missing if that could not be read
 */
public record Machine(
        String id, @Nullable String role, @Nullable String scalingGroup) {}
