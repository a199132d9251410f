package dev.upshift.plan.planner.controller;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The lines of a manual step that say where Argo CD or Flux gets a component's version from.
 *
 * @param source missing if only the settings name the owner
 * @param delivery missing if the source could not be read
 */
record GitOpsEdit(Owner owner, Optional<ObjectRef> source, Optional<Delivery> delivery, String chart) {

    /** Whether the version is that of a chart in a chart repository, as far as is known. */
    boolean pinsChart() {
        return delivery.map(known -> field().isPresent())
                .orElse(source.filter(object -> object.kind().equals("Kustomization"))
                        .isEmpty());
    }

    /** Such as "In the Argo CD Application keda". */
    String place() {
        return delivery.map(Delivery::generatedBy)
                .or(() -> field().map(Delivery.ChartField::object))
                .or(() -> source)
                .map(object -> "In the " + owner.title() + " " + object)
                .orElse("Where it is defined");
    }

    /** The line that sets the version of the component's chart. */
    String setting(String version) {
        String name = field().map(Delivery.ChartField::field).orElse(usualField());
        if (name.endsWith(".digest")) {
            return name + ": the digest of version " + version;
        }
        if (name.endsWith(".tag") && version.startsWith("~")) {
            return name + ": " + version.substring(1) + ", or a later patch";
        }
        return (delivery.map(Delivery::generatedBy).isPresent() ? "spec.template." : "") + name + ": " + version;
    }

    /** The line that sets the version of another chart, which may be in another object. */
    String settingOf(String otherChart, String version) {
        return delivery.flatMap(known -> known.chart(otherChart))
                        .map(Delivery.ChartField::field)
                        .orElse(usualField()) + ": " + version;
    }

    /** Says which repository to edit. */
    List<String> whereabouts() {
        List<String> lines = new ArrayList<>();
        if (delivery.isEmpty() && owner == Owner.FLUX && pinsChart()) {
            lines.add("If the HelmRelease has a chartRef, set spec.ref.tag of that OCIRepository instead.");
        }
        field().filter(field -> !source.equals(Optional.of(field.object())))
                .ifPresent(field -> lines.add("That is the chartRef of the " + source.orElseThrow() + "."));
        delivery.map(Delivery::generatedBy)
                .ifPresent(
                        set -> lines.add(
                                "It generates the " + source.orElseThrow()
                                        + ", and perhaps those of other clusters. If the version is a parameter, set it in the generator."));
        if (pinsChart()) {
            delivery.map(Delivery::definedIn).ifPresent(folder -> lines.add("It is defined under " + folder + "."));
            field().map(Delivery.ChartField::repository)
                    .ifPresent(url -> lines.add("The chart comes from " + url + "."));
        } else {
            delivery.map(Delivery::whereabouts).ifPresent(lines::addAll);
        }
        return lines;
    }

    /** Argo CD applies a chart's crds folder unless it is told not to. Flux does the opposite. */
    boolean skipsCrds() {
        return delivery.map(Delivery::skipsCrds).orElse(owner == Owner.FLUX && pinsChart());
    }

    Optional<String> crdWarning() {
        if (!skipsCrds()) {
            return Optional.empty();
        }
        if (owner == Owner.ARGO_CD) {
            return Optional.of(
                    "Argo CD will skip the chart's crds folder, because the Application sets helm.skipCrds. Update those CRDs first.");
        }
        return Optional.of(
                (delivery.isPresent() ? "Flux will not" : "By default Flux does not")
                        + " upgrade the CRDs in the chart's crds folder. If it has any, set spec.upgrade.crds: CreateReplace in the HelmRelease.");
    }

    static List<String> pointerToFix() {
        return List.of(
                "To have Upshift edit the version, run in a checkout of the repository:",
                "  upshift fix . --plan PLAN --write");
    }

    /** A chart whose name could not be read, or that a mirror has renamed, counts if it is the only one. */
    private Optional<Delivery.ChartField> field() {
        return delivery.flatMap(known -> known.chart(chart)
                .or(() -> known.charts().stream()
                        .filter(only -> known.charts().size() == 1
                                && known.manifests().isEmpty()
                                && (only.chart().isEmpty() || only.chart().endsWith(chart)))
                        .findFirst()));
    }

    private String usualField() {
        return owner == Owner.ARGO_CD ? "spec.source.targetRevision" : "spec.chart.spec.version";
    }
}
