package dev.upshift.check;

import dev.upshift.model.KubeVersion;

/** The control plane is about to move. {@code force} is the user's consent to pass over EKS's insights. */
public record Hop(KubeVersion to, boolean force, Provisions provisions) {}
