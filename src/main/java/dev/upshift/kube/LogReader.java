package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.LogLine;
import dev.upshift.store.Json;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the errors in a controller's log, which is JSON lines as Karpenter and the load balancer controller write them. */
record LogReader(ApiServer server) {
    private static final int MOST_BYTES = 16 << 20;
    private static final int LONGEST_MESSAGE = 300;
    private static final Pattern ERROR =
            Pattern.compile("(?i)\"level\" ?: ?\"(error|fatal|panic)\"|\\tERROR\\t|^panic: ");

    List<LogLine> errorsOf(ObjectRef pod, Instant since) {
        String container = server.find(ApiResource.PODS, pod.namespace(), pod.name())
                .map(found -> KubeFields.text(found.at("/spec/containers/0"), "name"))
                .orElse(null);
        if (container == null) {
            return List.of();
        }
        String query = "?timestamps=true&limitBytes=%d&container=%s&sinceTime=%s"
                .formatted(
                        MOST_BYTES,
                        Request.encode(container),
                        Request.encode(since.truncatedTo(ChronoUnit.SECONDS).toString()));
        return server.lines(
                Request.ofPod(Request.Verb.GET, pod, "log", query, null),
                lines -> lines.flatMap(line -> errorIn(line).stream())
                        .filter(error -> !error.at().isBefore(since))
                        .toList());
    }

    private static Optional<LogLine> errorIn(String line) {
        String[] parts = line.split(" ", 2);
        if (parts.length < 2 || !ERROR.matcher(parts[1]).find()) {
            return Optional.empty();
        }
        String message = Json.objectIn(parts[1].startsWith("{") ? parts[1] : "[]")
                .map(entry -> Stream.of("msg", "message", "error")
                        .map(key -> KubeFields.text(entry, key))
                        .filter(text -> !text.isEmpty())
                        .collect(Collectors.joining(": ")))
                .orElse(parts[1]);
        try {
            return Optional.of(new LogLine(
                    Instant.parse(parts[0]), message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
