package dev.upshift.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A YAML mapping whose keys are all known. A key without a value counts as left out. */
public record YamlFields(YamlValue mapping, Map<String, YamlValue> values) {

    public YamlValue required(String key) {
        return optional(key)
                .orElseThrow(() -> mapping.error(mapping.name() + " has no '" + key + "'.", "Add it: it is required."));
    }

    public Optional<YamlValue> optional(String key) {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
    }

    /** Empty when the key is left out. */
    public <T> List<T> list(String key, Function<YamlValue, T> reader) {
        return optional(key).map(value -> value.list(reader)).orElse(List.of());
    }

    /** Empty when the key is left out. */
    public <K, V> Map<K, V> map(String key, Function<YamlValue, K> keyReader, Function<YamlValue, V> valueReader) {
        return optional(key).map(value -> value.map(keyReader, valueReader)).orElse(Map.of());
    }

    void requireValueIfWritten(String key) {
        YamlValue value = values.get(key);
        if (value != null && value.isEmpty()) {
            throw value.error(value.name() + " has no value.", "Give it one, or remove the key.");
        }
    }

    void requireExactlyOne(List<String> keys, String fix) {
        if (keys.stream().filter(key -> optional(key).isPresent()).count() != 1) {
            String names =
                    String.join("', '", keys.subList(0, keys.size() - 1)) + "' and '" + keys.get(keys.size() - 1);
            throw mapping.error(mapping.name() + " must have exactly one of '" + names + "'.", fix);
        }
    }
}
