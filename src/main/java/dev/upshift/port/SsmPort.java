package dev.upshift.port;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import java.util.Optional;

/** The public SSM parameters in which AWS publishes its AMIs. */
public interface SsmPort {
    /** Empty where AWS publishes none for this AMI type and version. */
    Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version);

    /** Whether AWS publishes this public SSM parameter, which names an AMI. Empty where that cannot be known. */
    Optional<Boolean> publishesAmi(String parameter);
}
