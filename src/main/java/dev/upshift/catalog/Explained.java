package dev.upshift.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** A rule of any kind. {@code @AutoService(Explained.class)} on its class is all that registers it. */
public interface Explained {
    /** Returns one explanation for each rule ID that its findings use. */
    List<RuleBook.Entry> explanations();

    /** The registered rules of one kind, in the order of their names. */
    static <T extends Explained> List<T> all(Class<T> kind) {
        return ServiceLoader.load(Explained.class, Explained.class.getClassLoader()).stream()
                .filter(provider -> kind.isAssignableFrom(provider.type()))
                .sorted(Comparator.comparing(provider -> provider.type().getSimpleName()))
                .map(provider -> kind.cast(provider.get()))
                .toList();
    }
}
