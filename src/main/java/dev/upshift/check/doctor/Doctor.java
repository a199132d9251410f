package dev.upshift.check.doctor;

import dev.upshift.check.Evidence;
import dev.upshift.check.eks.UpdateInProgress;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.snapshot.Symptoms;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs every diagnosis of {@code doctor}. */
public final class Doctor {
    private Doctor() {}

    public static List<Finding> diagnose(Symptoms symptoms, Evidence evidence) {
        return Rules.distinct(Stream.of(
                        new LaunchTrouble(symptoms, evidence).findings(),
                        new EvictionTrouble(symptoms, evidence).findings(),
                        new AddonTrouble(symptoms, evidence).findings(),
                        new PodTrouble(symptoms, evidence).findings(),
                        new Leftovers(symptoms, evidence).findings(),
                        new CanaryLeftovers(symptoms, evidence.snapshot()).findings(),
                        UpdateInProgress.in(evidence.snapshot()).map(Finding::softened))
                .flatMap(Function.identity()));
    }

    /** Only why node groups get no nodes. */
    public static List<Finding> ofLaunches(Symptoms symptoms, Evidence evidence) {
        return new LaunchTrouble(symptoms, evidence).findings().toList();
    }
}
