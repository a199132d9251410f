package dev.upshift.model.fleet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.release.NodegroupAmi;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The version and support status of each cluster in a fleet. */
public record FleetStatus(List<Row> clusters, Totals totals, List<UnreadableSource> unread) {
    public enum Support {
        STANDARD,
        EXTENDED,
        ENDED,
        UNKNOWN
    }

    /**
     * A cluster that could not be read has only its name, its wave, and unknown support.
     *
     * @param name as the fleet file has it
     * @param skew by how many minor versions its oldest nodes lag
     * @param extendedSupportPerMonth in dollars, beyond the standard price
     * @param nodeGroupsAtZero true if it has managed node groups, and the desired size of each is zero
     * @param changesUnknown true if its API server, which has the record of temporary changes, was not asked or did not
     *     answer
     */
    public record Row(
            String name,
            String wave,
            @Nullable String arn,
            @Nullable KubeVersion version,
            @Nullable Integer skew,
            Support support,
            @Nullable LocalDate standardSupportEnds,
            @Nullable LocalDate extendedSupportEnds,
            @Nullable BigDecimal extendedSupportPerMonth,
            @Nullable Instant rollbackDeadline,
            @Nullable Boolean nodeGroupsAtZero,
            @Nullable LeftBehind leftBehind,
            @Nullable Boolean changesUnknown,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<NodegroupAmi> amis) {
        public static Row unknown(String name, String wave) {
            return new Row(
                    name, wave, null, null, null, Support.UNKNOWN, null, null, null, null, null, null, true, List.of());
        }
    }

    /** @param unknown the clusters that could not be read */
    public record Totals(
            int clusters,
            int unknown,
            Map<KubeVersion, Long> byVersion,
            int skewed,
            int pastStandardSupport,
            BigDecimal extendedSupportPerMonth) {}

    public static FleetStatus of(List<Row> rows, List<UnreadableSource> unread) {
        ToIntFunction<Predicate<Row>> count =
                which -> (int) rows.stream().filter(which).count();
        return new FleetStatus(
                rows,
                new Totals(
                        rows.size(),
                        count.applyAsInt(row -> row.version() == null),
                        rows.stream()
                                .flatMap(row -> Stream.ofNullable(row.version()))
                                .collect(Collectors.groupingBy(
                                        Function.identity(), TreeMap::new, Collectors.counting())),
                        count.applyAsInt(row -> row.skew() != null && row.skew() > 0),
                        count.applyAsInt(row -> row.support() == Support.EXTENDED || row.support() == Support.ENDED),
                        rows.stream()
                                .flatMap(row -> Stream.ofNullable(row.extendedSupportPerMonth()))
                                .reduce(BigDecimal.ZERO, BigDecimal::add)),
                unread);
    }
}
