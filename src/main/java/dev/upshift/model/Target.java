package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;

/** Identifies an EKS cluster or a sandbox. Snapshots and plans record it, so that {@code apply} needs only the plan. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({@JsonSubTypes.Type(Target.Eks.class), @JsonSubTypes.Type(Target.SandboxDir.class)})
public sealed interface Target {
    @JsonTypeName("cluster")
    record Eks(
            String name,
            String region,
            @Nullable String profile,
            @Nullable String roleArn) implements Target {}

    /** The directory is absolute. */
    @JsonTypeName("sandbox")
    record SandboxDir(String directory) implements Target {}
}
