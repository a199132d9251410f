package dev.upshift.plan.validate;

import dev.upshift.model.Names;
import dev.upshift.plan.StepId;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a plan is unsafe.
 *
 * @param step missing when the fault is the whole plan's
 * @param message a sentence naming the thing, what was expected and what was found
 */
public record Violation(@Nullable StepId step, Invariant invariant, String message) {

    public enum Invariant {
        /** Steps, stages, goals and temporary changes are consistent. */
        STRUCTURE,
        /** The control plane moves one minor version at a time, and kubelets and kube-proxy keep the skew policy. */
        SKEW,
        /** Add-ons are compatible with the control plane, and are never downgraded. */
        ADDON_FIT,
        /** Nothing is forced or lost without an explicit flag. */
        CONSENT
    }

    @Override
    public String toString() {
        return (step == null ? "plan" : step.text()) + " (" + Names.of(invariant) + "): " + message;
    }
}
