package dev.upshift.model.aws.ec2;

import dev.upshift.model.aws.CapacityType;

/**
 * One of the account's vCPU quotas in the cluster's Region.
 *
 * @param used by running instances and, for On-Demand, by unused capacity reservations
 */
public record VcpuQuota(QuotaClass quotaClass, CapacityType market, int limit, int used) {}
