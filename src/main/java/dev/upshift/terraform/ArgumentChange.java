package dev.upshift.terraform;

import dev.upshift.model.terraform.Value;
import java.util.stream.Stream;

/**
 * The arguments of one resource before and after an apply. They are dropped as soon as the resource has been read.
 *
 * @param unknown marks what is known only at apply
 */
record ArgumentChange(
        Arguments before, Arguments after, Arguments unknown, Arguments secretBefore, Arguments secretAfter) {

    /** The arguments whose new value is known and differs. */
    Stream<String> changed() {
        return after.differencesFrom(before).filter(argument -> !unknown.touches(argument));
    }

    boolean mayChange(String argument) {
        return unknown.touches(argument) || changed().anyMatch(argument::equals);
    }

    /** The strings at these paths, before the apply and after it. */
    Stream<String> texts(String... paths) {
        return Stream.of(paths).flatMap(path -> Stream.concat(before.texts(path), after.texts(path)));
    }

    Value value(String path, String text) {
        return new Value(text, secretBefore.touchesAt(path) || secretAfter.touchesAt(path));
    }
}
