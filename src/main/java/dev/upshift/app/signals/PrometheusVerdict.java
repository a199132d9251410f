package dev.upshift.app.signals;

import dev.upshift.model.Words;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.port.HealthPort.Sample;
import dev.upshift.port.PrometheusPort;
import dev.upshift.store.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Judges Prometheus's answer to a check's query. Only a complete answer with a number for every series can be good. */
record PrometheusVerdict(PrometheusCheck check) {
    private static final int MOST_QUOTED = 300;
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    /** @param labels as PromQL writes them, and empty for a scalar */
    private record Series(String labels, String text) {
        double value() {
            return switch (text) {
                case "+Inf" -> Double.POSITIVE_INFINITY;
                case "-Inf" -> Double.NEGATIVE_INFINITY;
                default -> NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
            };
        }

        @Override
        public String toString() {
            return labels.isEmpty() ? text : text + " for " + labels;
        }
    }

    Sample of(PrometheusPort.Answer answer) {
        JsonNode body = Json.objectIn(answer.body()).orElseGet(Json.MAPPER::createObjectNode);
        if (answer.status() / 100 != 2 || !body.path("status").asString("").equals("success")) {
            return unknown(failureIn(answer, body));
        }
        // Some versions of Prometheus list their hints about a query's style among the warnings.
        List<String> warnings = body.path("warnings")
                .valueStream()
                .map(warning -> warning.asString(""))
                .filter(warning -> !warning.startsWith("PromQL info:"))
                .toList();
        if (!warnings.isEmpty() || body.path("isPartial").asBoolean(false)) {
            return unknown("The data may be partial. " + quoted(String.join("; ", warnings)));
        }
        JsonNode result = body.at("/data/result");
        return switch (body.at("/data/resultType").asString("")) {
            case "scalar" -> of(List.of(seriesOf("", result)));
            case "vector" ->
                of(result.valueStream()
                        .map(one -> seriesOf(labelsOf(one.path("metric")), one.path("value")))
                        .toList());
            default ->
                unknown(
                        "The result is not an instant vector or a scalar. Apply a function such as max_over_time to a range.");
        };
    }

    Sample unknown(String why) {
        return Sample.unknown("is unknown: the query '" + check.queryOnOneLine() + "', which must be " + check.limits()
                + ", could not be judged. " + why.strip());
    }

    private Sample of(List<Series> all) {
        List<Series> outside =
                all.stream().filter(series -> isOutsideLimits(series.value())).toList();
        if (!outside.isEmpty()) {
            return Sample.bad("is bad: the query '" + check.queryOnOneLine() + "' must be " + check.limits()
                    + ", but is " + Words.some(outside) + ".");
        }
        if (all.isEmpty()) {
            return unknown("It returned no data. Check the names of its metrics and labels.");
        }
        List<Series> undefined =
                all.stream().filter(series -> Double.isNaN(series.value())).toList();
        return undefined.isEmpty() ? Sample.GOOD : unknown("It returned " + Words.some(undefined) + ".");
    }

    /** Compares as Prometheus does, in doubles, so that a value of 0.1 is within a limit of 0.1. */
    private boolean isOutsideLimits(double value) {
        BigDecimal min = check.min();
        BigDecimal max = check.max();
        return (min != null && value < min.doubleValue()) || (max != null && value > max.doubleValue());
    }

    /** A native histogram has no value. */
    private static Series seriesOf(String labels, JsonNode timeAndValue) {
        return new Series(labels, timeAndValue.path(1).asString("no number"));
    }

    private static String labelsOf(JsonNode metric) {
        String labels = metric.propertyStream()
                .filter(label -> !label.getKey().equals("__name__"))
                .map(label -> label.getKey() + "=" + label.getValue())
                .collect(Collectors.joining(", "));
        return metric.path("__name__").asString("") + (labels.isEmpty() ? "" : "{" + labels + "}");
    }

    private static String failureIn(PrometheusPort.Answer answer, JsonNode body) {
        if (body.has("error")) {
            return "Prometheus answered " + answer.status() + ": "
                    + quoted(body.path("error").asString(""));
        }
        return switch (answer.status() / 100) {
            case 2 -> "The answer did not come from Prometheus's API. Check the address.";
            case 3 ->
                "The server answered " + answer.status() + ", and redirects are not followed. Give the final address.";
            default -> "The server answered " + answer.status() + ". " + quoted(answer.body());
        };
    }

    private static String quoted(String text) {
        return Words.sentence(text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text);
    }
}
