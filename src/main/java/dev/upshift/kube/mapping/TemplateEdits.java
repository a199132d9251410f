package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.store.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the merge patch that applies a {@link PlacementPatch}, and reads the record that it leaves on the object. */
public final class TemplateEdits {
    private static final String REQUIRED = "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution";

    private TemplateEdits() {}

    /** A record that cannot be parsed is treated as absent. */
    static @Nullable PlacementPatch recordIn(JsonNode object) {
        String text = KubeFields.optionalText(object.at("/metadata/annotations"), PlacementPatch.RECORD);
        try {
            return text == null ? null : Json.MAPPER.readValue(text, PlacementPatch.class);
        } catch (JacksonException e) {
            return null;
        }
    }

    public static ObjectNode patch(JsonNode object, String template, PlacementPatch placement) {
        ObjectNode patch = KubeFields.object();
        if (placement.platform() != null) {
            boolean leaves = placement.platform() == PlacementPatch.Platform.EC2;
            patch.withObject(template + "/metadata/annotations")
                    .put(PlacementPatch.ANNOTATION, leaves ? PlacementPatch.EC2_VALUE : null);
            patch.withObject("/metadata/annotations")
                    .put(PlacementPatch.RECORD, leaves ? Json.MAPPER.writeValueAsString(placement) : null);
        }
        Label unpin = placement.unpin();
        Label pin = placement.pin();
        JsonNode spec = object.at(template + "/spec");
        boolean inSelector = unpin != null
                && unpin.value()
                        .equals(spec.path("nodeSelector").path(unpin.key()).asString(null));
        if (unpin != null && inSelector) {
            patch.withObject(template + "/spec/nodeSelector").putNull(unpin.key());
        }
        if (pin != null && (unpin == null || inSelector)) {
            patch.withObject(template + "/spec/nodeSelector").put(pin.key(), pin.value());
        }
        JsonNode terms = spec.at(REQUIRED + "/nodeSelectorTerms").deepCopy();
        if (unpin != null && repin(terms, unpin, pin)) {
            patch.withObject(template + "/spec" + REQUIRED).set("nodeSelectorTerms", terms);
            // A merge patch replaces the whole list, so it must apply only if the object is unchanged since it was
            // read.
            patch.withObject("/metadata").set("resourceVersion", object.at("/metadata/resourceVersion"));
        }
        return patch;
    }

    /**
     * Without a replacement label, the expression is replaced by one that matches every node, because an empty term
     * would match none.
     */
    private static boolean repin(JsonNode terms, Label unpin, @Nullable Label pin) {
        List<JsonNode> pinning = terms.valueStream()
                .flatMap(term -> term.path("matchExpressions").valueStream())
                .filter(expression -> SelectorMapper.requirement(expression).equals(unpin.asRequirement()))
                .toList();
        for (JsonNode expression : pinning) {
            ObjectNode edited = ((ObjectNode) expression).removeAll();
            if (pin == null) {
                edited.put("key", Node.HOSTNAME_LABEL).put("operator", "Exists");
            } else {
                edited.put("key", pin.key())
                        .put("operator", "In")
                        .putArray("values")
                        .add(pin.value());
            }
        }
        return !pinning.isEmpty();
    }
}
