package dev.upshift.model.settings;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The rules for a key in a file that a person writes. Each key is a record component. The reader enforces these rules,
 * and the schema is derived from them. Any other rule belongs in the record's constructor, which throws {@link Invalid}.
 */
public final class Key {
    public static final String ID = "[A-Za-z0-9][A-Za-z0-9._-]{0,62}";

    private Key() {}

    /** The value of a key that is left out, written as it would be in the file. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    public @interface Default {
        String value();
    }

    /** The key may be left out, but not left empty: a value that a template lost would switch off a safeguard unnoticed. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    public @interface NotEmpty {}

    /** The advice for a single value in place of this section, which was probably meant for another key. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    public @interface IfSingleValue {
        String fix();
    }

    /** A single value in place of the whole mapping sets this key. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    public @interface Shorthand {}

    /** The component's own keys are written beside its siblings, with no section around them. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    public @interface Inline {}

    /** A name that only one of these records in the file may have. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.RECORD_COMPONENT)
    public @interface Unique {
        /** What the records are called, in the plural. */
        String among();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Range {
        int min();

        int max() default Integer.MAX_VALUE;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Matches {
        String regex();

        /** Completes the sentence "It must be ...". */
        String expected();
    }

    /** A path, which is made absolute. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Location {
        /** The earlier key that names the folder in which the path starts. Without one, it is the file's folder. */
        String from() default "";

        /** A regular expression for the values that are not paths, and stay as they are. */
        String unless() default "";
    }

    /** A list of a program and its arguments, which are kept exactly as they are written. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    public @interface Command {}

    /** Exactly one of these keys of the record must be set. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    public @interface ExactlyOne {
        String[] of();

        String fix();
    }

    /** A constructor's refusal, which is reported at the key's line, or at the record's if the key is left out. */
    public static final class Invalid extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        private final String key;
        private final String predicate;
        private final String fix;

        /** @param predicate continues a sentence that starts with the key, such as "is zero" */
        public Invalid(String key, String predicate, String fix) {
            super(key + " " + predicate);
            this.predicate = predicate;
            this.key = key;
            this.fix = fix;
        }

        public String key() {
            return key;
        }

        public String predicate() {
            return predicate;
        }

        public String fix() {
            return fix;
        }
    }
}
