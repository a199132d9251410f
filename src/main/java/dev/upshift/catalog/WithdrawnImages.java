package dev.upshift.catalog;

import dev.upshift.model.kube.Image;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Images that their registry has stopped serving. */
public record WithdrawnImages(LocalDate asOf, List<String> sources, Map<String, Withdrawal> images) {

    public record Withdrawal(Pattern repository, List<String> keptTags, String why, String fix) {}

    public Optional<Withdrawal> of(Image image) {
        String repository = image.qualifiedRepository();
        return images.values().stream()
                .filter(withdrawal ->
                        withdrawal.repository().matcher(repository).matches()
                                && image.tag()
                                        .filter(withdrawal.keptTags()::contains)
                                        .isEmpty())
                .findFirst();
    }
}
