package dev.upshift.fix.text;

import dev.upshift.manifest.tree.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds and replaces values in the text of one file. */
public abstract sealed class Editor permits YamlEditor, HclEditor {
    private final String text;

    Editor(String text) {
        this.text = text;
    }

    /**
     * The characters of one value, without its quotes.
     *
     * @param index its position among the file's {@link #tokens}
     */
    record Slot(int index, int start, int end, boolean quoted) {}

    /** The name decides the syntax. JSON is edited as the YAML that it is. */
    public static Editor of(String name, String text) throws Unsafe {
        return isTerraform(name) ? new HclEditor(name, text) : new YamlEditor(text);
    }

    public static boolean isTerraform(String name) {
        return name.matches("(?is).*\\.(tf|tofu)(\\.json)?");
    }

    /** Throws if the field's value cannot be replaced on its own. */
    public final void requireEditable(Field field) throws Unsafe {
        slotOf(field);
    }

    /** Returns the text with the new values, once parsing it again has shown that nothing else has changed. */
    public final String replace(Map<Field, String> values) throws Unsafe {
        SortedMap<Slot, String> backwards =
                new TreeMap<>(Comparator.comparingInt(Slot::start).reversed());
        for (Map.Entry<Field, String> value : values.entrySet()) {
            backwards.put(slotOf(value.getKey()), value.getValue());
        }
        StringBuilder edited = new StringBuilder(text);
        List<String> expected = new ArrayList<>(tokens());
        backwards.forEach((slot, value) -> {
            // Without quotes, 1.30 would be read as the number 1.3.
            boolean losesZero = !slot.quoted() && value.matches("\\d+\\.\\d*0");
            edited.replace(slot.start(), slot.end(), losesZero ? '"' + value + '"' : value);
            expected.set(slot.index(), value);
        });
        if (!reparse(edited.toString()).tokens().equals(expected)) {
            throw new Unsafe("The edit would change how the rest of the file is read.");
        }
        return edited.toString();
    }

    private Slot slotOf(Field field) throws Unsafe {
        Slot slot = locate(field);
        if (slot.start() < 0 || !text.substring(slot.start(), slot.end()).equals(field.value())) {
            throw new Unsafe("The value is written with escapes or as a block. Write it as a plain or quoted string.");
        }
        return slot;
    }

    static <T> T only(List<T> matches) throws Unsafe {
        if (matches.size() != 1) {
            throw new Unsafe(
                    matches.isEmpty()
                            ? "The value is not a field of its own, but part of a string or of a template."
                            : "Its line has several fields that look alike. Give each a line of its own.");
        }
        return matches.get(0);
    }

    abstract Slot locate(Field field) throws Unsafe;

    /** Everything that the parser read, in order. The token of a single value is its text. */
    abstract List<String> tokens();

    abstract Editor reparse(String edited) throws Unsafe;
}
