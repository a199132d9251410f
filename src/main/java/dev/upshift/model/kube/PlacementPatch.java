package dev.upshift.model.kube;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * An edit of a pod template that changes where its pods run. Each has an exact opposite.
 *
 * @param platform missing to leave the choice between EC2 and Fargate as it is
 * @param unpin a label that the pods no longer require on their nodes
 * @param pin a label that they require instead: in the same place, or with no {@code unpin} in the node selector
 */
public record PlacementPatch(
        @Nullable Platform platform,
        @Nullable Label unpin,
        @Nullable Label pin) {
    /** On a pod template, with the value {@link #EC2_VALUE}, it keeps the pods off Fargate. */
    public static final String ANNOTATION = "eks.amazonaws.com/compute-type";

    public static final String EC2_VALUE = "ec2";

    /** On a workload that Upshift has taken off Fargate: the edit that did it, as JSON. */
    public static final String RECORD = "upshift.dev/left-fargate";

    /** Takes the pods off Fargate, and leaves their node selector as it is. */
    public static final PlacementPatch TO_EC2 = new PlacementPatch(Platform.EC2, null, null);

    public enum Platform {
        EC2,
        FARGATE
    }

    public PlacementPatch opposite() {
        Platform other = platform == Platform.EC2 ? Platform.FARGATE : Platform.EC2;
        return new PlacementPatch(platform == null ? null : other, pin, unpin);
    }

    public boolean holdsFor(PodSpec spec) {
        return (platform == null || spec.has(PodSpec.Mark.AVOIDS_FARGATE) == (platform == Platform.EC2))
                && (unpin == null || !asksFor(spec, unpin))
                && (pin == null || asksFor(spec, pin));
    }

    public static boolean asksFor(PodSpec spec, Label label) {
        return spec.nodeTerms().stream().anyMatch(term -> term.requirements().contains(label.asRequirement()));
    }

    public PodSpec applyTo(PodSpec spec) {
        if (holdsFor(spec)) {
            return spec;
        }
        Set<PodSpec.Mark> marks = new TreeSet<>(spec.marks());
        if (platform == Platform.EC2) {
            marks.add(PodSpec.Mark.AVOIDS_FARGATE);
        } else if (platform == Platform.FARGATE) {
            marks.remove(PodSpec.Mark.AVOIDS_FARGATE);
        }
        List<LabelSelector> terms =
                spec.nodeTerms().isEmpty() ? List.of(new LabelSelector(List.of())) : spec.nodeTerms();
        return spec.withPlacement(
                terms.stream()
                        .map(this::applyTo)
                        .filter(term -> !term.requirements().isEmpty())
                        .toList(),
                List.copyOf(marks));
    }

    private LabelSelector applyTo(LabelSelector term) {
        List<LabelSelector.Requirement> requirements = new ArrayList<>(term.requirements());
        boolean takesPin = unpin == null || requirements.remove(unpin.asRequirement());
        if (pin != null && takesPin && !requirements.contains(pin.asRequirement())) {
            requirements.add(pin.asRequirement());
        }
        return new LabelSelector(List.copyOf(requirements));
    }

    /** Such as "on EC2, pinned to pool=apps". */
    @Override
    public String toString() {
        String where = platform == null ? "" : platform == Platform.EC2 ? "on EC2" : "on Fargate";
        return pin == null ? where : (where.isEmpty() ? "" : where + ", ") + "pinned to " + pin;
    }
}
