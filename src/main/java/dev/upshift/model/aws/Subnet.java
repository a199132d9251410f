package dev.upshift.model.aws;

public record Subnet(String id, String zone, int freeAddresses) {}
