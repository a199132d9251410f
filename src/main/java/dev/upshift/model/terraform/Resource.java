package dev.upshift.model.terraform;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.UpdateSubject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One instance of a resource, and what a plan does to it.
 *
 * @param managed false for a data source
 * @param reason Terraform's {@code action_reason}
 * @param forcedBy the attributes that force its replacement
 * @param detail has values only for EKS's resources, and is empty for the others unless they have drifted
 * @param losses what its in-place update takes away
 */
public record Resource(
        String address,
        String type,
        ResourceKind kind,
        boolean managed,
        Effect effect,
        @Nullable String reason,
        List<String> forcedBy,
        Detail detail,
        Ties ties,
        List<Loss> losses) {
    private static final Pattern INDEX = Pattern.compile("\\[(?:\\d++|\"(?:[^\"\\\\]++|\\\\.)*+\")]");

    /**
     * @param changed the arguments whose new value is known and differs
     * @param unknown known only at apply, and so not in {@code after}
     */
    public record Detail(
            Map<Attribute, Value> before, Map<Attribute, Value> after, Set<String> changed, Set<Attribute> unknown) {
        public static final Detail NONE = new Detail(Map.of(), Map.of(), Set.of(), Set.of());
    }

    /** An attribute whose old and new values are both known, and differ. */
    public record Shift(Attribute attribute, Value from, Value to) {
        @Override
        public String toString() {
            return attribute + " from " + from + " to " + to;
        }
    }

    /** The EKS module makes its node groups wait on a {@code time_sleep}, which is replaced at every upgrade. */
    public boolean isTimer() {
        return type.startsWith("time_");
    }

    public ObjectRef ref() {
        return ObjectRef.of(type, address);
    }

    /** The address of its block, with no key of {@code count} or {@code for_each}. */
    public String block() {
        return INDEX.matcher(address).replaceAll("");
    }

    /** By its own address, or by that of its block. */
    public boolean isNamedBy(String given) {
        return address.equals(given)
                || block().equals(given)
                || (address.startsWith(given)
                        && INDEX.matcher(address.substring(given.length())).matches());
    }

    public boolean changes() {
        return effect != Effect.NONE;
    }

    public Optional<Value> before(Attribute attribute) {
        return Optional.ofNullable(detail.before().get(attribute));
    }

    public Optional<Value> after(Attribute attribute) {
        return Optional.ofNullable(detail.after().get(attribute));
    }

    /** As it stands, or as it will be made. */
    public Optional<Value> value(Attribute attribute) {
        return before(attribute).or(() -> after(attribute));
    }

    public Optional<Shift> shift(Attribute attribute) {
        return before(attribute)
                .flatMap(from ->
                        after(attribute).filter(to -> !to.is(from.text())).map(to -> new Shift(attribute, from, to)));
    }

    public boolean isUnknown(Attribute attribute) {
        return detail.unknown().contains(attribute);
    }

    public Attribute clusterAttribute() {
        return kind() == ResourceKind.CLUSTER ? Attribute.NAME : Attribute.CLUSTER_NAME;
    }

    public boolean belongsTo(String cluster) {
        return value(clusterAttribute()).filter(name -> name.is(cluster)).isPresent();
    }

    /** Its identity in EKS, if it is a cluster, a node group or an add-on. */
    public Optional<UpdateSubject> subject() {
        return switch (kind()) {
            case CLUSTER -> Optional.of(UpdateSubject.CLUSTER);
            case NODEGROUP -> value(Attribute.GROUP_NAME).map(name -> UpdateSubject.nodegroup(name.text()));
            case ADDON -> value(Attribute.ADDON_NAME).map(name -> UpdateSubject.addon(name.text()));
            default -> Optional.empty();
        };
    }

    public Attribute versionAttribute() {
        return kind() == ResourceKind.ADDON ? Attribute.ADDON_VERSION : Attribute.VERSION;
    }
}
