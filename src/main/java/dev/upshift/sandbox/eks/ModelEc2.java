package dev.upshift.sandbox.eks;

import static java.util.Comparator.comparing;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.QuotasPort.QuotaKey;
import dev.upshift.port.RequestToken;
import dev.upshift.port.SsmPort;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Quirk;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model's EC2, SSM and Service Quotas APIs. */
record ModelEc2(EksModel model, Account account, Machines machines, NodegroupModel groups)
        implements Ec2Port.Writer, SsmPort, QuotasPort {
    private static final Duration PENDING_FOR = Duration.ofSeconds(45);

    @Override
    public List<Subnet> subnets(Collection<String> ids) {
        return model.call(() -> machines.subnets(ids).stream()
                .map(subnet -> subnet.withFreePrefixes(null))
                .toList());
    }

    @Override
    public List<Subnet> discoverableSubnets(String subnetId) {
        return subnets(model.call(() -> account.capacity.subnets().stream()
                .filter(subnet -> subnet.cniRole() == Subnet.CniRole.DISCOVERED)
                .map(Subnet::id)
                .toList()));
    }

    /** A subnet whose blocks were never counted is not fragmented. */
    @Override
    public Map<String, Integer> freePrefixes(Collection<String> subnetIds) {
        return model.call(() -> machines.subnets(subnetIds).stream()
                .collect(Collectors.toMap(
                        Subnet::id,
                        subnet -> Objects.requireNonNullElse(
                                subnet.freePrefixes(), subnet.freeAddresses() / Subnet.ADDRESSES_PER_PREFIX))));
    }

    @Override
    public List<InstanceType> instanceTypes(Collection<String> names) {
        return model.call(() -> names.stream()
                .distinct()
                .sorted()
                .flatMap(name -> machines.instanceType(name).stream())
                .toList());
    }

    @Override
    public List<LaunchTemplateVersion> launchTemplateVersions(String templateId) {
        return model.call(() -> versionsOf(templateId));
    }

    @Override
    public List<TemplateDetail> templateDetails(String templateId) {
        return model.call(() -> versionsOf(templateId).stream()
                .map(version -> new Nodegroup.Template(templateId, version.version()))
                .map(template -> account.templateDetails.stream()
                        .filter(known -> known.template().equals(template))
                        .findFirst()
                        .orElse(TemplateDetail.of(template, "", null)))
                .toList());
    }

    @Override
    public List<Machine> unmanagedMachines() {
        return model.call(() -> Stream.concat(
                        account.looseMachines.stream(),
                        account.fleets.values().stream()
                                .flatMap(fleet -> fleet.group().instances().stream()
                                        .map(instance -> new Machine(
                                                instance.id(),
                                                fleet.role(),
                                                fleet.group().name()))))
                .toList());
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersion(
            Nodegroup.Template source, String imageId, String description, RequestToken token) {
        return copyOnce(source, token, () -> copy(source, imageId, null, description));
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersionOfType(
            Nodegroup.Template source, String instanceType, String description, RequestToken token) {
        return copyOnce(source, token, () -> copy(source, null, instanceType, description));
    }

    @Override
    public List<TypeOffering> offerings(Collection<String> patterns) {
        return model.call(() -> Stream.concat(
                        Hardware.commonTypes(),
                        patterns.stream()
                                .filter(name -> machines.instanceType(name).isPresent()))
                .distinct()
                .filter(type -> patterns.stream()
                        .anyMatch(pattern -> type.matches(
                                pattern.replace(".", "\\.").replace("?", ".").replace("*", ".*"))))
                .flatMap(type -> account.capacity.subnets().stream()
                        .map(Subnet::zone)
                        .distinct()
                        .map(zone -> new TypeOffering(type, zone)))
                .toList());
    }

    /** Its VPC reaches AWS through the internet. */
    @Override
    public Set<String> vpcEndpoints(String subnetId) {
        return model.call(Set::of);
    }

    @Override
    public List<Reservation> reservations() {
        return model.call(() -> {
            account.reservations.removeIf(reservation -> reservation.endsAt().isBefore(account.now));
            account.pendingReservations.entrySet().removeIf(pending -> {
                boolean decided = !account.now.isBefore(pending.getValue().plus(PENDING_FOR));
                account.reservations.removeIf(held ->
                        decided && held.id().equals(pending.getKey()) && account.conditions.has(Fault.NO_CAPACITY));
                return decided;
            });
            return account.reservations.stream()
                    .map(held -> new Reservation(
                            held.id(),
                            held.instanceType(),
                            held.zone(),
                            held.count(),
                            held.purpose(),
                            held.endsAt(),
                            account.pendingReservations.containsKey(held.id())))
                    .toList();
        });
    }

    @Override
    public List<String> openReservations() {
        return account.fleet.openReservations();
    }

    @Override
    public Reservation.Answer reserve(Reservation.Request request, RequestToken token) {
        return model.call(() -> {
            Function<String, Reservation> named = id -> new Reservation(
                    id, request.instanceType(), request.zone(), request.count(), request.purpose(), request.endsAt());
            boolean pends = account.quirks.has(Quirk.RESERVATIONS_START_PENDING);
            return machines.shortage(request.instanceType(), CapacityType.ON_DEMAND, machines.unused(named.apply("")))
                    .filter(shortage -> !pends || shortage.verdict() != Reservation.Verdict.NO_CAPACITY)
                    .orElseGet(() -> {
                        String id = account.once(token, () -> {
                            Reservation made = named.apply(account.nextReservationId());
                            account.reservations.add(made);
                            if (pends) {
                                account.pendingReservations.put(made.id(), account.now);
                            }
                            return made.id();
                        });
                        return new Reservation.Answer(
                                pends ? Reservation.Verdict.PENDING : Reservation.Verdict.AVAILABLE, id, "");
                    });
        });
    }

    @Override
    public void cancelReservation(String id) {
        model.call(() ->
                account.reservations.removeIf(reservation -> reservation.id().equals(id)));
    }

    @Override
    public Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version) {
        return model.call(() ->
                groups.recommendedRelease(amiType, version).map(release -> new AmiRelease(amiType, version, release)));
    }

    @Override
    public Optional<Boolean> publishesAmi(String parameter) {
        return Optional.empty();
    }

    @Override
    public List<VcpuQuota> vcpuQuotas(Set<QuotaKey> quotas) {
        return model.call(() -> quotas.stream()
                .filter(key -> key.quotaClass().code(key.market()).isPresent())
                .sorted(comparing(QuotaKey::quotaClass).thenComparing(QuotaKey::market))
                .map(key -> machines.quota(key.quotaClass(), key.market()))
                .toList());
    }

    private LaunchTemplateVersion copyOnce(Nodegroup.Template source, RequestToken token, Supplier<Long> copying) {
        return model.call(() -> {
            long made = Long.parseLong(account.once(token, () -> copying.get().toString()));
            return machines.templateVersion(new Nodegroup.Template(source.id(), made))
                    .orElseThrow();
        });
    }

    private long copy(
            Nodegroup.Template source, @Nullable String imageId, @Nullable String instanceType, String description) {
        LaunchTemplateVersion original = machines.templateVersion(source)
                .orElseThrow(() -> AwsRefusals.notFound("version " + source.version() + " of " + source.id()));
        long number = 1
                + versionsOf(source.id()).stream()
                        .mapToLong(LaunchTemplateVersion::version)
                        .max()
                        .orElseThrow();
        String image = imageId == null ? original.imageId() : imageId;
        String type = instanceType == null ? original.instanceType() : instanceType;
        account.launchTemplates.add(new LaunchTemplateVersion(source.id(), number, description, image, type));
        return number;
    }

    private List<LaunchTemplateVersion> versionsOf(String templateId) {
        return account.launchTemplates.stream()
                .filter(version -> version.templateId().equals(templateId))
                .toList();
    }

    /** The AMIs of a sandbox have no creation date. */
    @Override
    public Map<String, Instant> imageDates(Collection<String> imageIds) {
        return Map.of();
    }
}
