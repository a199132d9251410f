package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The keys, kinds and API versions without which nothing can be found in a document. */
final class PrefilterKeys {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9./-]*");

    private final Predicate<String> isFading;
    private final Set<String> kinds = new HashSet<>();
    private final byte[][][] keysByInitial = new byte[Byte.MAX_VALUE + 1][0][];
    private final Map<String, Boolean> plainApiVersions = new ConcurrentHashMap<>();
    private final Map<String, Boolean> plainKinds = new ConcurrentHashMap<>();

    PrefilterKeys(Predicate<String> isFading) {
        this.isFading = isFading;
        List.of("<<", KubeObjectReader.LAST_APPLIED, KubeObjectReader.MANAGED_FIELDS, HelmStorage.PAYLOAD)
                .forEach(this::addKey);
        for (Detector detector : Detectors.ALL) {
            detector.keys().forEach(this::addKey);
            kinds.addAll(detector.kinds());
        }
    }

    /** An entry that ends in a slash matches every key that starts with it. */
    boolean isKey(byte[] text, int start, int end) {
        for (byte[] clue : keysByInitial[text[start]]) {
            boolean fits = clue.length == end - start || (clue.length < end - start && clue[clue.length - 1] == '/');
            if (fits && Arrays.equals(text, start, start + clue.length, clue, 0, clue.length)) {
                return true;
            }
        }
        return false;
    }

    boolean isPlainKind(String word) {
        return plainKinds.computeIfAbsent(
                word, kind -> isName(kind) && !kinds.contains(kind) && !kind.endsWith("List"));
    }

    boolean isPlainApiVersion(String word) {
        return plainApiVersions.computeIfAbsent(word, apiVersion -> isName(apiVersion) && !isFading.test(apiVersion));
    }

    private static boolean isName(String word) {
        return NAME.matcher(word).matches() && !word.equalsIgnoreCase("null");
    }

    private void addKey(String key) {
        byte[][] alike = Arrays.copyOf(keysByInitial[key.charAt(0)], keysByInitial[key.charAt(0)].length + 1);
        alike[alike.length - 1] = key.getBytes(UTF_8);
        keysByInitial[key.charAt(0)] = alike;
    }
}
