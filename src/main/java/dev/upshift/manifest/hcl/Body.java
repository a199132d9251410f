package dev.upshift.manifest.hcl;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a file, a block or an object such as {@code { name = "web" }} contains. */
public record Body(List<Attribute> attributes, List<Block> blocks, Span span) implements Expression {

    /** @param name {@link Interpolated#UNKNOWN} for a key that is computed */
    public record Attribute(String name, int line, Expression value) {}

    /** In {@code resource "helm_release" "web"}, the type is {@code resource} and the other two are labels. */
    public record Block(String type, List<String> labels, int line, Body body) {}

    public Optional<Expression> value(String name) {
        return attributes.stream()
                .filter(attribute -> attribute.name().equals(name))
                .map(Attribute::value)
                .reduce((earlier, later) -> later);
    }

    /** Empty if the attribute is missing or computed. */
    public Optional<String> literal(String name) {
        return value(name).flatMap(Expression::literal);
    }

    public List<Block> blocks(String type) {
        return blocks.stream().filter(block -> block.type().equals(type)).toList();
    }

    /**
     * The bodies under a name, whether they are written as blocks, as an object or as a list of objects. JSON files do not
     * tell these apart, and providers change from one to another between releases.
     */
    public List<Body> bodies(String name) {
        Stream<Body> assigned = value(name).stream()
                .flatMap(value -> value instanceof Tuple ? value.parts().stream() : Stream.of(value))
                .filter(Body.class::isInstance)
                .map(Body.class::cast);
        return Stream.concat(blocks(name).stream().map(Block::body), assigned).toList();
    }

    @Override
    public List<Expression> parts() {
        return Stream.<Expression>concat(
                        attributes.stream().map(Attribute::value),
                        blocks.stream().map(Block::body))
                .toList();
    }
}
