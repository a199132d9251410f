package dev.upshift.model.aws.ec2;

/** A zone in which EC2 has an instance type at all. It says nothing about capacity right now. */
public record TypeOffering(String instanceType, String zone) {}
