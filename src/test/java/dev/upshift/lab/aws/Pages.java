package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.WireTrees;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Cuts lists into pages so small that a caller who reads only the first is found out. */
record Pages(Faults faults) {
    private static final int SIZE = 2;
    private static final String PREFIX = "after+/=";

    ObjectNode of(String field, List<?> items, @Nullable String token) {
        if (token == null && faults.firstPagesAreEmpty()) {
            return WireTrees.object(field, List.of(), "nextToken", PREFIX + 0);
        }
        int start = Math.min(token == null ? 0 : offset(token), items.size());
        int end = Math.min(start + SIZE, items.size());
        return WireTrees.object(
                field, items.subList(start, end), "nextToken", end < items.size() ? PREFIX + end : null);
    }

    private static int offset(String token) {
        if (!token.startsWith(PREFIX)) {
            throw AwsError.invalidParameter("Invalid nextToken " + token);
        }
        return Integer.parseInt(token.substring(PREFIX.length()));
    }
}
