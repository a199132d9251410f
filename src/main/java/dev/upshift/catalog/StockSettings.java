package dev.upshift.catalog;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.kube.AddonSetting;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The settings of the default add-ons as EKS ships them, by the add-on's name. */
public record StockSettings(LocalDate asOf, List<String> sources, Map<String, Stock> addons) {
    /**
     * @param perCluster paths that EKS fills in for each cluster, whatever their values
     * @param values by path, every value that EKS has shipped
     */
    public record Stock(List<String> perCluster, Map<String, List<JsonNode>> values) {
        private static final Stock UNKNOWN = new Stock(List.of(), Map.of());
    }

    public boolean isStock(DefaultAddon addon, AddonSetting setting) {
        Stock stock = addons.getOrDefault(addon.addonName(), Stock.UNKNOWN);
        if (stock.perCluster().contains(setting.path())) {
            return true;
        }
        String actual = essence(setting.value());
        List<JsonNode> shipped = stock.values().get(setting.path());
        return shipped == null
                ? actual.isEmpty()
                : shipped.stream().anyMatch(value -> essence(value).equals(actual));
    }

    /** Whether two values are the same but for white space, order, empty members and the quoting of scalars. */
    public static boolean areAlike(JsonNode one, JsonNode other) {
        return essence(one).equals(essence(other));
    }

    private static String essence(JsonNode value) {
        if (value.isObject()) {
            return joined(value.properties().stream().map(StockSettings::essenceOfMember));
        }
        if (value.isArray()) {
            return joined(value.valueStream().map(StockSettings::essence));
        }
        return value.isNull() ? "" : value.asString("").replaceAll("\\s+", "");
    }

    private static String essenceOfMember(Map.Entry<String, JsonNode> member) {
        String value = essence(member.getValue());
        return value.isEmpty() ? "" : member.getKey() + "=" + value;
    }

    private static String joined(Stream<String> parts) {
        List<String> present = parts.filter(part -> !part.isEmpty()).sorted().toList();
        return present.isEmpty() ? "" : present.toString();
    }
}
