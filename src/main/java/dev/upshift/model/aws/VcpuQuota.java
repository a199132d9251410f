package dev.upshift.model.aws;

/**
 * One of the account's vCPU quotas in the cluster's Region.
 *
 * @param used by running instances and, for On-Demand, by unused capacity reservations
 */
public record VcpuQuota(QuotaClass quotaClass, Market market, int limit, int used) {}
