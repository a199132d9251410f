package dev.upshift.aws.client;

import dev.upshift.model.UpshiftException;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;

/** The partitions of AWS, such as {@code aws-us-gov}. IAM refuses a policy whose ARNs name a different partition. */
public final class Partitions {
    public static final String STANDARD = "aws";

    private Partitions() {}

    public static String ofRegion(String region) {
        TargetSyntax.checkRegion(region);
        return PartitionMetadata.of(Region.of(region)).id();
    }

    /**
     * Finds the Region as the AWS CLI does, but without asking the instance metadata service, and returns its
     * partition.
     */
    public static String ofThisMachine() {
        try {
            return LocalSettings.load(null)
                    .configuredRegion()
                    .map(Partitions::ofRegion)
                    .orElse(STANDARD);
        } catch (UpshiftException unusable) {
            // A policy is often printed before there is any profile that works.
            return STANDARD;
        }
    }
}
