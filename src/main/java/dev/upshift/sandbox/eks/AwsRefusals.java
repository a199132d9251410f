package dev.upshift.sandbox.eks;

import dev.upshift.port.PortException;

/** Creates the errors with which the sandbox rejects AWS requests. */
final class AwsRefusals {
    private AwsRefusals() {}

    static PortException invalid(String message) {
        return new PortException(PortException.Kind.REFUSED, message, "Check the cluster, and make a new plan.");
    }

    static PortException busy(String message) {
        return new PortException(PortException.Kind.BUSY, message, "Try again once the update has ended.");
    }

    static PortException notFound(String what) {
        return new PortException(PortException.Kind.NOT_FOUND, "No " + what + " was found.", "Make a new plan.");
    }
}
