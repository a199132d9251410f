package dev.upshift.model.aws;

public record InstanceType(String name, int vcpus, long memoryMib, int gpus) {}
