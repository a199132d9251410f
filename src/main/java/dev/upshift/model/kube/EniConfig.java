package dev.upshift.model.kube;

/** With the VPC CNI's custom networking, the pods of a node that selects this ENIConfig get their addresses from its subnet. */
public record EniConfig(String name, String subnetId) {}
