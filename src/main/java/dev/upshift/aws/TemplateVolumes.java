package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.Nodegroup;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateBlockDeviceMapping;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateBlockDeviceMappingRequest;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateEbsBlockDevice;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateEbsBlockDeviceRequest;

/**
 * Preserves the snapshots of a launch template's volumes. A version that is copied from another loses them unless they
 * are sent again.
 */
record TemplateVolumes(Clients clients) {
    /** The names that AMIs give their root device. */
    private static final Set<String> ROOT_DEVICES = Set.of("/dev/xvda", "/dev/sda1", "/dev/sda");

    /**
     * Returns an empty list if no volume has a snapshot, because the copy then inherits everything.
     *
     * @param sameAmi false if the AMI changes, in which case the root volume's snapshot would boot the old AMI
     */
    List<LaunchTemplateBlockDeviceMappingRequest> of(Nodegroup.Template source, boolean sameAmi) {
        List<LaunchTemplateBlockDeviceMapping> mappings = AwsFailures.call(
                "ec2:DescribeLaunchTemplateVersions",
                () -> clients
                        .ec2()
                        .describeLaunchTemplateVersionsPaginator(request ->
                                request.launchTemplateId(source.id()).versions(Long.toString(source.version())))
                        .launchTemplateVersions()
                        .stream()
                        .filter(version -> Objects.equals(version.versionNumber(), source.version()))
                        .flatMap(version -> Stream.ofNullable(version.launchTemplateData()))
                        .flatMap(data -> data.blockDeviceMappings().stream())
                        .toList());
        if (mappings.stream()
                .noneMatch(mapping -> mapping.ebs() != null && mapping.ebs().snapshotId() != null)) {
            return List.of();
        }
        return mappings.stream()
                .map(mapping -> LaunchTemplateBlockDeviceMappingRequest.builder()
                        .deviceName(mapping.deviceName())
                        .virtualName(mapping.virtualName())
                        .noDevice(mapping.noDevice())
                        .ebs(
                                mapping.ebs() == null
                                        ? null
                                        : request(
                                                mapping.ebs(),
                                                sameAmi
                                                        || !ROOT_DEVICES.contains(
                                                                AwsFields.text(mapping.deviceName()))))
                        .build())
                .toList();
    }

    private static LaunchTemplateEbsBlockDeviceRequest request(
            LaunchTemplateEbsBlockDevice volume, boolean withSnapshot) {
        return LaunchTemplateEbsBlockDeviceRequest.builder()
                .snapshotId(withSnapshot ? volume.snapshotId() : null)
                .volumeInitializationRate(withSnapshot ? volume.volumeInitializationRate() : null)
                .volumeSize(volume.volumeSize())
                .volumeType(volume.volumeTypeAsString())
                .iops(volume.iops())
                .throughput(volume.throughput())
                .encrypted(volume.encrypted())
                .kmsKeyId(volume.kmsKeyId())
                .deleteOnTermination(volume.deleteOnTermination())
                .ebsCardIndex(volume.ebsCardIndex())
                .build();
    }
}
