package dev.upshift.model.controller;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One revision of a Helm release, without its values.
 *
 * @param ours Upshift made it
 * @param serverSide Helm 4 used server-side apply
 * @param imageValues the paths of the user's values that pin an image's tag or digest
 */
public record Revision(
        int number,
        State state,
        String chart,
        String chartVersion,
        boolean ours,
        boolean serverSide,
        List<String> imageValues) {
    /** On the revisions that Upshift makes, with their number: Helm copies labels to later revisions. */
    public static final String LABEL = "upshift.dev/revision";

    /** Most charts have {@code image.tag}. Istio's has a bare {@code tag}, and Strimzi's {@code defaultImageTag}. */
    private static final Pattern IMAGE_PIN =
            Pattern.compile(".*\\.image\\.(tag|digest)|(\\.global|\\.pilot)?\\.tag|\\.defaultImageTag");

    public enum State {
        DEPLOYED,
        SUPERSEDED,
        FAILED,
        PENDING_INSTALL,
        PENDING_UPGRADE,
        PENDING_ROLLBACK,
        /** Uninstalled, on its way there, or in a state that is not known here. */
        OTHER
    }

    /** A revision that Helm has just deployed with client-side apply. */
    public static Revision deployed(int number, String chart, String chartVersion, boolean ours, List<String> pins) {
        return new Revision(number, State.DEPLOYED, chart, chartVersion, ours, false, pins);
    }

    public Revision superseded() {
        return new Revision(number, State.SUPERSEDED, chart, chartVersion, ours, serverSide, imageValues);
    }

    public boolean isPending() {
        return state == State.PENDING_INSTALL || state == State.PENDING_UPGRADE || state == State.PENDING_ROLLBACK;
    }

    /** The paths in these values that pin an image, such as {@code controller.image.tag}. */
    public static List<String> pinsIn(JsonNode values) {
        return pinsUnder("", values).sorted().toList();
    }

    private static Stream<String> pinsUnder(String path, JsonNode value) {
        if (value.isObject()) {
            return value.properties().stream()
                    .flatMap(field -> pinsUnder(path + "." + field.getKey(), field.getValue()));
        }
        boolean pins = IMAGE_PIN.matcher(path).matches();
        return pins
                        && value.isValueNode()
                        && !value.isNull()
                        && !value.asString().isEmpty()
                ? Stream.of(path.substring(1))
                : Stream.empty();
    }

    public boolean isOursOf(Chart wanted) {
        return ours && isOf(wanted);
    }

    public boolean isOf(Chart wanted) {
        return chartVersion.replaceFirst("^v", "").equals(wanted.version().replaceFirst("^v", ""));
    }
}
