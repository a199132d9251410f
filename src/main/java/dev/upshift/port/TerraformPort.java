package dev.upshift.port;

import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The user's Terraform, in the root module that manages the cluster. */
public interface TerraformPort {
    /** A command that runs in the background. */
    @FunctionalInterface
    interface Pending<T> {
        /** Empty while it runs. It throws if the command has failed. */
        Optional<T> poll();
    }

    /** @param complaint what went wrong, without the details that may quote variables */
    record Applied(Ending ending, String complaint) {}

    enum Ending {
        DONE,
        /** The state has changed since the plan was made. */
        STALE,
        /** EKS refused because of other work, perhaps hidden. */
        BUSY,
        FAILED
    }

    /** Throws unless Terraform can be run there, and values of these variables would last. */
    void require(TerraformSettings root, Set<String> variables);

    Pending<TerraformPlan> state(TerraformSettings root);

    /** Plans one resource and what it depends on, and keeps that plan for {@link Writer#apply}. */
    Pending<TerraformPlan> plan(TerraformSettings root, String address, Map<String, String> values);

    /** The plain values that the values file holds. */
    Map<String, String> keptValues(TerraformSettings root);

    interface Writer extends TerraformPort {
        /** Applies the very file that the last {@link #plan} made. */
        Pending<Applied> apply(TerraformSettings root);

        /** Sets these in the values file, and leaves the rest of it as it is. */
        void keepValues(TerraformSettings root, Map<String, String> values);
    }
}
