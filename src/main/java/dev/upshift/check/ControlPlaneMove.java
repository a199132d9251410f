package dev.upshift.check;

import dev.upshift.model.KubeVersion;

/** The control plane is about to move. {@code force} is the user's consent to pass over EKS's insights. */
public record ControlPlaneMove(KubeVersion to, boolean force, ProjectedVersions provisions) {}
