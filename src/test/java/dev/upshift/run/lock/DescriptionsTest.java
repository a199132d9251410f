package dev.upshift.run.lock;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.upshift.plan.Action;
import dev.upshift.plan.TemporaryAction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DescriptionsTest {
    /** A restore that nobody has described would reach users as the text of a Java record. */
    @Test
    void everyKindOfTemporaryChangeIsDescribed() {
        Set<Class<?>> kinds = new HashSet<>(List.of(TemporaryAction.class.getPermittedSubclasses()));

        kinds.remove(Action.ReserveCapacity.class);
        Set<Class<?>> described = new HashSet<>();
        new ClassFileImporter()
                .importClass(TemporaryChanges.class).getInstanceofChecks().stream()
                        .filter(check -> check.getOwner().getName().startsWith("describe"))
                        .forEach(check -> described.add(check.getRawType().reflect()));

        assertThat(described).containsAll(kinds);
    }
}
