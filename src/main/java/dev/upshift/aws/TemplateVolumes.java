package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateBlockDeviceMapping;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateBlockDeviceMappingRequest;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateEbsBlockDevice;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateEbsBlockDeviceRequest;

/**
 * Preserves the snapshots of a launch template's volumes. A version that is copied from another loses them unless they
 * are sent again.
 */
record TemplateVolumes(List<LaunchTemplateBlockDeviceMapping> mappings) {
    /** The names that AMIs give their root device. */
    private static final Set<String> ROOT_DEVICES = Set.of("/dev/xvda", "/dev/sda1", "/dev/sda");

    /** For a copy with the same AMI. Null if no volume has a snapshot, because the copy then inherits everything. */
    @Nullable
    List<LaunchTemplateBlockDeviceMappingRequest> withAllSnapshots() {
        return requests(Set.of());
    }

    /** For a copy with another AMI, where the root volume's snapshot would boot the old one. */
    @Nullable
    List<LaunchTemplateBlockDeviceMappingRequest> withoutRootSnapshot() {
        return requests(ROOT_DEVICES);
    }

    private @Nullable List<LaunchTemplateBlockDeviceMappingRequest> requests(Set<String> withoutSnapshot) {
        if (mappings.stream()
                .map(LaunchTemplateBlockDeviceMapping::ebs)
                .noneMatch(ebs -> ebs != null && ebs.snapshotId() != null)) {
            return null;
        }
        return mappings.stream()
                .map(mapping -> {
                    boolean keeps = !withoutSnapshot.contains(AwsFields.text(mapping.deviceName()));
                    return LaunchTemplateBlockDeviceMappingRequest.builder()
                            .deviceName(mapping.deviceName())
                            .virtualName(mapping.virtualName())
                            .noDevice(mapping.noDevice())
                            .ebs(mapping.ebs() == null ? null : request(mapping.ebs(), keeps))
                            .build();
                })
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
