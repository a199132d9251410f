package dev.upshift.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Names;
import dev.upshift.model.RuleId;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RuleBookTest {
    @Test
    void explainsExactlyTheRuleIdsOfTheCodeAndTheCatalog() throws IllegalAccessException {
        Catalog catalog = Catalog.bundled();
        List<String> ids = new ArrayList<>();
        for (Field constant : RuleId.class.getFields()) {
            ids.add(constant.get(null).toString());
        }
        catalog.breakingChanges().changes().keySet().forEach(change -> ids.add(Names.of(change)));

        assertThat(RuleBook.of(catalog).rules()).map(RuleBook.Entry::id).containsExactlyInAnyOrderElementsOf(ids);
    }
}
