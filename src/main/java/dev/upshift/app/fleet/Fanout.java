package dev.upshift.app.fleet;

import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Fleet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads many clusters in parallel. One that fails does not stop the rest. */
record Fanout(int atOnce, int atOnceInRegion) {
    /** For a few calls to each cluster, which mostly wait. */
    static final Fanout LIGHT = new Fanout(128, 64);

    /** For whole snapshots, each of which takes memory and makes many calls. */
    static final Fanout HEAVY = new Fanout(8, 4);

    /** In the members' order. */
    <T> List<T> each(
            List<Fleet.Member> members, Function<Fleet.Member, T> work, BiFunction<Fleet.Member, Problem, T> failed) {
        Semaphore overall = new Semaphore(atOnce);
        Map<List<String>, ExecutorService> byRegion = new HashMap<>();
        try {
            List<CompletableFuture<T>> results = members.stream()
                    .map(member -> CompletableFuture.supplyAsync(
                            () -> {
                                overall.acquireUninterruptibly();
                                try {
                                    return work.apply(member);
                                } catch (UpshiftException e) {
                                    return failed.apply(member, e.problem());
                                } finally {
                                    overall.release();
                                }
                            },
                            byRegion.computeIfAbsent(
                                    regionOf(member), unused -> Executors.newFixedThreadPool(atOnceInRegion))))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        } finally {
            byRegion.values().forEach(ExecutorService::shutdown);
        }
    }

    /** For work that deals with its own failures. */
    <T> void visit(List<T> clusters, Function<T, Fleet.Member> memberOf, Consumer<T> work) {
        Map<Fleet.Member, T> byMember = clusters.stream().collect(Collectors.toMap(memberOf, cluster -> cluster));
        each(
                clusters.stream().map(memberOf).toList(),
                member -> {
                    work.accept(Objects.requireNonNull(byMember.get(member)));
                    return member;
                },
                (member, problem) -> {
                    throw new UpshiftException(problem);
                });
    }

    private static List<String> regionOf(Fleet.Member member) {
        return member.scope()
                .map(scope -> List.of(scope.account(), scope.region()))
                .orElse(List.of());
    }
}
