package dev.upshift.report.findings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.upshift.catalog.RuleBook;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.store.Json;
import dev.upshift.store.ToolVersion;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Findings as a SARIF 2.1.0 log, for code scanning. */
public final class Sarif {
    private static final String SCHEMA =
            "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

    private Sarif() {}

    public static String of(Findings findings, RuleBook book) {
        ObjectNode log = Json.MAPPER.createObjectNode().put("$schema", SCHEMA).put("version", "2.1.0");
        ObjectNode run = log.putArray("runs").addObject();
        ArrayNode rules = run.withObject("/tool/driver")
                .put("name", "Upshift")
                .put("version", ToolVersion.get())
                .putArray("rules");
        List<String> ids = findings.findings().stream()
                .map(finding -> finding.rule().text())
                .distinct()
                .toList();
        ids.forEach(id -> describe(rules.addObject(), id, book));

        ArrayNode results = run.putArray("results");
        for (Finding finding : findings.findings()) {
            String id = finding.rule().text();
            write(results.addObject().put("ruleId", id).put("ruleIndex", ids.indexOf(id)), finding);
        }

        ObjectNode invocation = run.putArray("invocations")
                .addObject()
                .put("executionSuccessful", findings.unread().isEmpty());
        ArrayNode notifications = invocation.putArray("toolExecutionNotifications");
        for (UnreadableSource unread : findings.unread()) {
            ObjectNode notification = notifications.addObject().put("level", "error");
            notification
                    .putObject("message")
                    .put("text", plain(FindingsView.causesOf(List.of(unread)).get(0)));
            locate(notification, unread.source(), null);
        }
        return Json.PRETTY.writeValueAsString(log) + "\n";
    }

    private static void describe(ObjectNode rule, String id, RuleBook book) {
        rule.put("id", id).putObject("shortDescription").put("text", id);
        book.find(id).ifPresent(entry -> {
            rule.putObject("fullDescription").put("text", entry.why());
            rule.putObject("help").put("text", entry.fix());
        });
    }

    private static void write(ObjectNode result, Finding finding) {
        result.put(
                "level",
                switch (finding.severity()) {
                    case BLOCKER -> "error";
                    case WARNING -> "warning";
                    case INFO -> "note";
                });
        result.putObject("message").put("text", plain(finding.summary() + " " + finding.fix()));
        locate(result, finding.source(), finding.object());
        result.putObject("partialFingerprints").put("upshift/v1", finding.fingerprint());
        result.putObject("fingerprints").put("upshift/v1", finding.fingerprint());
        if (finding.inBaseline()) {
            result.put("baselineState", "unchanged");
        }
        if (finding.ignored() != null) {
            result.putArray("suppressions")
                    .addObject()
                    .put("kind", "external")
                    .put("justification", finding.ignored().reason());
        }
    }

    private static void locate(ObjectNode holder, @Nullable Source source, @Nullable ObjectRef object) {
        ObjectNode location = Json.MAPPER.createObjectNode();
        if (source != null && source.file() != null) {
            ObjectNode physical = location.putObject("physicalLocation");
            physical.putObject("artifactLocation").put("uri", uriOf(source.file()));
            if (source.line() != null) {
                physical.putObject("region").put("startLine", source.line());
            }
        }
        if (object != null) {
            location.putArray("logicalLocations")
                    .addObject()
                    .put("name", object.name())
                    .put("fullyQualifiedName", object.kind() + "/" + object.path())
                    .put("kind", "resource");
        }
        if (!location.isEmpty()) {
            holder.putArray("locations").add(location);
        }
    }

    private static String uriOf(String file) {
        String path = Stream.of(file.replaceFirst("^(\\./)+", "").split("/", -1))
                .map(part -> URLEncoder.encode(part, UTF_8).replace("+", "%20"))
                .collect(joining("/"));
        return path.startsWith("/") ? "file://" + path : path;
    }

    /** In a SARIF message, brackets start a link and braces a placeholder. */
    private static String plain(String text) {
        return TextStyle.clean(text)
                .strip()
                .replaceAll("[\\\\\\[\\]]", "\\\\$0")
                .replaceAll("[{}]", "$0$0");
    }
}
