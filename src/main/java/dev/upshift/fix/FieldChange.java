package dev.upshift.fix;

import dev.upshift.manifest.tree.Field;
import java.util.List;
import java.util.Map;

/**
 * New values that belong together: all of them are written, or none.
 *
 * @param required the upgrade is known to need it now
 */
record FieldChange(String subject, Map<Field, String> values, List<String> notes, boolean required) {
    static FieldChange of(String subject, Field field, String value, List<String> notes) {
        return new FieldChange(subject, Map.of(field, value), notes, true);
    }
}
