package dev.upshift.check.doctor;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Provisions;
import dev.upshift.check.eks.UpdateInProgress;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Symptoms;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks every diagnosis. */
public final class Doctor {
    private Doctor() {}

    public static List<Finding> diagnose(Symptoms symptoms, Evidence evidence) {
        return Rules.distinct(Stream.of(
                        new LaunchTrouble(symptoms, evidence).findings(),
                        new EvictionTrouble(symptoms, evidence).findings(),
                        new AddonTrouble(symptoms, evidence).findings(),
                        new PodTrouble(symptoms, evidence).findings(),
                        new Leftovers(symptoms, evidence).findings(),
                        new UpdateInProgress()
                                .beforeHop(new Hop(evidence.version(), false, Provisions.NONE), evidence)
                                .map(Finding::softened))
                .flatMap(Function.identity()));
    }
}
