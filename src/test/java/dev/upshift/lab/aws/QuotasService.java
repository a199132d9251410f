package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.object;
import static java.util.stream.Collectors.toSet;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.AwsService;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.QuotasPort;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Service Quotas, which gives a quota's limit and never its use. */
record QuotasService(QuotasPort quotas, Faults faults) implements AwsService {
    @Override
    public Protocol protocol() {
        return Protocol.AWS_JSON;
    }

    @Override
    public Operation route(WireRequest request) {
        return Operation.among(
                Map.of("GetServiceQuota", this::appliedQuota, "GetAWSDefaultServiceQuota", this::quota),
                request.target(),
                request.json());
    }

    private ObjectNode appliedQuota(JsonNode input) {
        if (faults.quotasAreDefaults()) {
            throw noSuchQuota();
        }
        return quota(input);
    }

    private ObjectNode quota(JsonNode input) {
        String service = WireTrees.required(input, "ServiceCode");
        String code = WireTrees.required(input, "QuotaCode");
        Set<QuotasPort.QuotaKey> keys = QuotaUse.KEYS.stream()
                .filter(key -> service.equals("ec2")
                        && key.quotaClass().code(key.market()).equals(Optional.of(code)))
                .collect(toSet());
        VcpuQuota quota = quotas.vcpuQuotas(keys).stream().findFirst().orElseThrow(QuotasService::noSuchQuota);
        return object("Quota", object("ServiceCode", service, "QuotaCode", code, "Value", (double) quota.limit()));
    }

    private static AwsError noSuchQuota() {
        return new AwsError(
                400, "NoSuchResourceException", "The request failed because the specified quota does not exist.");
    }
}
