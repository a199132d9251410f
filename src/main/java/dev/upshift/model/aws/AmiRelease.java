package dev.upshift.model.aws;

import dev.upshift.model.KubeVersion;

/** The release that EKS recommends for an AMI type and Kubernetes version, such as {@code 1.35.9-20261026}. */
public record AmiRelease(AmiType amiType, KubeVersion version, String release) {}
