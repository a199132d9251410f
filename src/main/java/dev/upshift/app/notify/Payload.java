package dev.upshift.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Digests;
import dev.upshift.model.Names;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The body of a request to a channel. */
record Payload(String contentType, String json) {
    /** The size that every CloudEvents intermediary must forward. */
    private static final int LARGEST_EVENT = 64 * 1024;

    private static final int MOST_ITEMS = 64;
    private static final int CHARACTERS_PER_ITEM = 250;
    private static final int ID_LENGTH = 32;

    /** Without {@code mrkdwn}, the asterisks and underscores of names and commands stay as they are. */
    static Payload slack(Notification notification) {
        ObjectNode message = Json.MAPPER
                .createObjectNode()
                .put("text", NotificationText.forSlack(notification))
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .put("unfurl_media", false);
        return new Payload("application/json; charset=utf-8", message.toString());
    }

    /** @param occurrence how many notifications with the same {@link #identityOf identity} this run has sent, with this one */
    static Payload cloudEvent(Notification notification, int occurrence, Instant time) {
        Scope scope = notification.scope();
        ObjectNode event = Json.MAPPER
                .createObjectNode()
                .put("specversion", "1.0")
                .put(
                        "id",
                        Digests.sha256(identityOf(notification) + "\n" + occurrence)
                                .substring(0, ID_LENGTH))
                .put("source", sourceOf(scope))
                .put("type", "dev.upshift." + Names.of(notification.event()))
                .put("time", time.toString())
                .put("datacontenttype", "application/json");
        Optional.ofNullable(scope.cluster()).ifPresent(name -> event.put("subject", TextStyle.clean(name)));
        ObjectNode data =
                (ObjectNode) Json.MAPPER.readTree(Documents.formatLine(DocumentKind.NOTIFICATION, notification));
        event.set("data", data);
        for (int most = MOST_ITEMS; most > 0 && event.toString().getBytes(UTF_8).length > LARGEST_EVENT; most /= 2) {
            shorten(data.put("truncated", true), most);
        }
        return new Payload("application/cloudevents+json; charset=utf-8", event.toString());
    }

    /** It holds no time, so a run that is repeated after a crash gives the same id to the same news. */
    static String identityOf(Notification notification) {
        return Json.MAPPER.writeValueAsString(
                List.of(notification.event(), notification.scope(), notification.message()));
    }

    private static String sourceOf(Scope scope) {
        if (scope.campaign() != null) {
            return "urn:upshift:campaign:" + scope.campaign();
        }
        return scope.plan() == null ? "urn:upshift:apply" : "urn:upshift:plan:" + scope.plan();
    }

    private static JsonNode shorten(JsonNode node, int most) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(shorten(field.getValue(), most)));
        } else if (node instanceof ArrayNode array) {
            List<JsonNode> kept = array.valueStream()
                    .limit(most)
                    .map(item -> shorten(item, most))
                    .toList();
            array.removeAll().addAll(kept);
        } else if (node.isString()) {
            String text = node.asString();
            int longest = most * CHARACTERS_PER_ITEM;
            if (text.codePointCount(0, text.length()) > longest) {
                return Json.MAPPER
                        .getNodeFactory()
                        .stringNode(text.substring(0, text.offsetByCodePoints(0, longest)) + "...");
            }
        }
        return node;
    }
}
