package dev.upshift.check;

import dev.upshift.model.KubeVersion;

/** An upcoming change of the control plane's version. {@code force} is the user's flag to override EKS's insights. */
public record ControlPlaneMove(KubeVersion to, boolean force, ProjectedVersions provisions) {}
