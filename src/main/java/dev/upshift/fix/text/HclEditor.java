package dev.upshift.fix.text;

import dev.upshift.manifest.hcl.Body;
import dev.upshift.manifest.hcl.Expression;
import dev.upshift.manifest.hcl.Hcl;
import dev.upshift.manifest.tree.Field;
import dev.upshift.manifest.tree.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Takes the positions of values from the reader of Terraform files. */
final class HclEditor extends Editor {
    private final String name;
    private final int skipped;
    private final List<String> tokens = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    private record Entry(Body body, Body.Attribute attribute, int index) {}

    HclEditor(String name, String text) throws Unsafe {
        super(text);
        this.name = name;
        skipped = text.startsWith("\uFEFF") ? 1 : 0;
        try {
            read(Hcl.parse(name, text.substring(skipped)));
        } catch (Unreadable e) {
            throw new Unsafe(e.reason());
        }
    }

    private void read(Expression expression) {
        tokens.add(expression.literal().orElse(expression.getClass().getSimpleName()));
        if (!(expression instanceof Body body)) {
            expression.parts().forEach(this::read);
            return;
        }
        for (Body.Attribute attribute : body.attributes()) {
            tokens.add(attribute.name());
            entries.add(new Entry(body, attribute, tokens.size()));
            read(attribute.value());
        }
        body.blocks().forEach(block -> read(block.body()));
    }

    @Override
    Slot locate(Field field) throws Unsafe {
        List<Entry> onLine = entries.stream()
                .filter(entry -> entry.attribute().line() == field.line()
                        && entry.attribute().name().equals(field.key())
                        && entry.attribute().value().literal().equals(Optional.of(field.value())))
                .toList();
        Predicate<Entry> isBeside = one ->
                one.body().parts().stream().anyMatch(part -> part.literal().equals(Optional.of(field.beside())));
        Entry entry = only(
                onLine.size() < 2 ? onLine : onLine.stream().filter(isBeside).toList());
        int closingQuote = skipped + entry.attribute().value().span().end() - 1;
        return new Slot(entry.index(), closingQuote - field.value().length(), closingQuote, true);
    }

    @Override
    List<String> tokens() {
        return tokens;
    }

    @Override
    Editor reparse(String edited) throws Unsafe {
        return new HclEditor(name, edited);
    }
}
