package dev.upshift.fix.text;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes differences in the form that {@code git apply} and {@code patch -p1} accept. */
public final class UnifiedDiff {
    private static final int CONTEXT_LINES = 3;

    private UnifiedDiff() {}

    public static String of(String path, String before, String after) {
        List<String> old = linesOf(before);
        return UnifiedDiffUtils.generateUnifiedDiff(
                        header("a/" + path),
                        header("b/" + path),
                        old,
                        DiffUtils.diff(old, linesOf(after)),
                        CONTEXT_LINES)
                .stream()
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    /** A carriage return stays in its line. A last line without an end takes its marker along, wherever it is printed. */
    private static List<String> linesOf(String text) {
        List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
        String last = lines.remove(lines.size() - 1);
        if (!last.isEmpty()) {
            lines.add(last + "\n\\ No newline at end of file");
        }
        return lines;
    }

    /** A tab ends a name that has spaces, and a name with special characters is quoted as in C. */
    private static String header(String path) {
        String escaped = Pattern.compile("[\\p{Cntrl}\"\\\\]")
                .matcher(path)
                .replaceAll(sign -> "\\\\%03o".formatted((int) sign.group().charAt(0)));
        if (!escaped.equals(path)) {
            return '"' + escaped + '"';
        }
        return path.contains(" ") ? path + "\t" : path;
    }
}
