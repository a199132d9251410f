package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.QuotasPort.QuotaKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.CapacityReservation;
import software.amazon.awssdk.services.ec2.model.CapacityReservationType;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.Tenancy;
import software.amazon.awssdk.services.servicequotas.model.ServiceQuota;

/**
 * Reads EC2 vCPU quotas. Service Quotas gives only the limit, so the usage is added up from EC2's instances and
 * capacity reservations.
 */
record QuotasAdapter(Clients clients) implements QuotasPort {
    private static final String SERVICE = "ec2";
    private static final int PAGE_SIZE = 1000;

    @Override
    public List<VcpuQuota> vcpuQuotas(Set<QuotaKey> asked) {
        Map<QuotaKey, Integer> limits =
                new TreeMap<>(Comparator.comparing(QuotaKey::quotaClass).thenComparing(QuotaKey::market));
        for (QuotaKey key : asked) {
            key.quotaClass().code(key.market()).flatMap(this::limit).ifPresent(limit -> limits.put(key, limit));
        }
        if (limits.isEmpty()) {
            return List.of();
        }
        Map<QuotaKey, Integer> used = use(limits.keySet());
        return limits.entrySet().stream()
                .map(limit -> new VcpuQuota(
                        limit.getKey().quotaClass(),
                        limit.getKey().market(),
                        limit.getValue(),
                        used.getOrDefault(limit.getKey(), 0)))
                .toList();
    }

    /** An account that never had the quota changed may have no value of its own; a Region may lack the quota. */
    private Optional<Integer> limit(String code) {
        return AwsFailures.ifFound(() -> clients.serviceQuotas(
                        "GetServiceQuota",
                        quotas -> quotas.getServiceQuota(
                                request -> request.serviceCode(SERVICE).quotaCode(code))))
                .flatMap(answer -> value(answer.quota()))
                .or(() -> defaultLimit(code));
    }

    private Optional<Integer> defaultLimit(String code) {
        return AwsFailures.ifFound(() -> clients.serviceQuotas(
                        "GetAWSDefaultServiceQuota",
                        quotas -> quotas.getAWSDefaultServiceQuota(
                                request -> request.serviceCode(SERVICE).quotaCode(code))))
                .flatMap(answer -> value(answer.quota()));
    }

    private static Optional<Integer> value(@Nullable ServiceQuota quota) {
        return Optional.ofNullable(quota).map(ServiceQuota::value).map(Double::intValue);
    }

    private Map<QuotaKey, Integer> use(Set<QuotaKey> keys) {
        List<CapacityReservation> reservations =
                keys.stream().anyMatch(key -> key.market() == CapacityType.ON_DEMAND) ? reservations() : List.of();
        Set<String> shared = sharedWithUs(reservations);
        List<Holding> holdings = new ArrayList<>(instances(shared));
        reservations.stream()
                .filter(reservation -> !shared.contains(reservation.capacityReservationId()))
                .map(reservation -> new Holding(
                        AwsFields.text(reservation.instanceType()),
                        CapacityType.ON_DEMAND,
                        AwsFields.number(reservation.availableInstanceCount())))
                .forEach(holdings::add);
        holdings.removeIf(holding -> holding.key().filter(keys::contains).isEmpty());
        Map<String, Integer> vcpus = new Ec2Adapter(clients)
                .instanceTypes(holdings.stream().map(Holding::type).toList()).stream()
                        .collect(Collectors.toMap(InstanceType::name, InstanceType::vcpus, Math::max));
        return holdings.stream()
                .collect(Collectors.groupingBy(
                        holding -> holding.key().orElseThrow(),
                        Collectors.summingInt(holding -> holding.count() * vcpus.getOrDefault(holding.type(), 0))));
    }

    /** All of a shared reservation, used or not, counts toward the quota of the account that owns it. */
    private Set<String> sharedWithUs(List<CapacityReservation> reservations) {
        if (reservations.stream().allMatch(reservation -> reservation.ownerId() == null)) {
            return new HashSet<>();
        }
        String clusterArn = clients.eks(
                        "DescribeCluster", eks -> eks.describeCluster(request -> request.name(clients.clusterName())))
                .cluster()
                .arn();
        return reservations.stream()
                .filter(reservation ->
                        reservation.ownerId() != null && !clusterArn.contains(":" + reservation.ownerId() + ":"))
                .map(CapacityReservation::capacityReservationId)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Instances on Dedicated Hosts count against the hosts' own quota. Those that AWS manages count, but are hidden unless asked for. */
    private List<Holding> instances(Set<String> sharedReservations) {
        Filter running = Ec2Adapter.filter("instance-state-name", "pending", "running");
        return clients.ec2(
                "DescribeInstances",
                ec2 -> ec2
                        .describeInstancesPaginator(request -> request.filters(running)
                                .includeManagedResources(true)
                                .maxResults(PAGE_SIZE))
                        .reservations()
                        .stream()
                        .flatMap(reservation -> reservation.instances().stream())
                        .filter(instance -> instance.placement() == null
                                || instance.placement().tenancy() != Tenancy.HOST)
                        .filter(instance -> !sharedReservations.contains(instance.capacityReservationId()))
                        .map(instance ->
                                new Holding(AwsFields.text(instance.instanceTypeAsString()), market(instance), 1))
                        .toList());
    }

    private static CapacityType market(Instance instance) {
        return switch (AwsFields.text(instance.instanceLifecycleAsString())) {
            case "spot" -> CapacityType.SPOT;
            case "capacity-block" -> CapacityType.CAPACITY_BLOCK;
            default -> CapacityType.ON_DEMAND;
        };
    }

    private List<CapacityReservation> reservations() {
        Filter active = Ec2Adapter.filter("state", "active");
        return clients.ec2(
                "DescribeCapacityReservations",
                ec2 -> ec2
                        .describeCapacityReservationsPaginator(
                                request -> request.filters(active).maxResults(PAGE_SIZE))
                        .capacityReservations()
                        .stream()
                        .filter(reservation -> reservation.reservationType() != CapacityReservationType.CAPACITY_BLOCK)
                        .toList());
    }

    /** Some instances of one type, running or reserved. */
    private record Holding(String type, CapacityType market, int count) {
        Optional<QuotaKey> key() {
            return QuotaClass.of(type).map(quotaClass -> new QuotaKey(quotaClass, market));
        }
    }
}
