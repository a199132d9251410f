package dev.upshift.app.fleet;

import static java.util.stream.Collectors.toMap;

import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Fleet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads many clusters in parallel. One that fails does not stop the rest. */
record Fanout(int atOnce, int atOnceInRegion) {
    /** For a few calls to each cluster, which mostly wait. */
    static final Fanout LIGHT = new Fanout(128, 64);

    /** For whole snapshots, each of which takes memory and makes many calls. */
    static final Fanout HEAVY = new Fanout(8, 4);

    /** The results by the members' names, in the members' order. */
    <T> Map<String, T> each(
            List<Fleet.Member> members, Function<Fleet.Member, T> work, BiFunction<Fleet.Member, Problem, T> failed) {
        Map<Fleet.Member, T> results = new ConcurrentHashMap<>();
        visit(members, member -> member, member -> {
            try {
                results.put(member, work.apply(member));
            } catch (UpshiftException e) {
                results.put(member, failed.apply(member, e.problem()));
            }
        });
        return members.stream()
                .collect(toMap(Fleet.Member::name, results::get, (one, other) -> one, LinkedHashMap::new));
    }

    /** For work that deals with its own failures. */
    <T> void visit(List<T> clusters, Function<T, Fleet.Member> memberOf, Consumer<T> work) {
        Semaphore overall = new Semaphore(atOnce);
        Map<List<String>, ExecutorService> byRegion = new HashMap<>();
        List<CompletableFuture<?>> visits = new ArrayList<>();
        try {
            for (T cluster : clusters) {
                ExecutorService region = byRegion.computeIfAbsent(
                        regionOf(memberOf.apply(cluster)), unused -> Executors.newFixedThreadPool(atOnceInRegion));
                Runnable visit = () -> {
                    overall.acquireUninterruptibly();
                    try {
                        work.accept(cluster);
                    } finally {
                        overall.release();
                    }
                };
                visits.add(CompletableFuture.runAsync(visit, region));
            }
            visits.forEach(CompletableFuture::join);
        } finally {
            byRegion.values().forEach(ExecutorService::shutdown);
        }
    }

    private static List<String> regionOf(Fleet.Member member) {
        return member.scope()
                .map(scope -> List.of(scope.account(), scope.region()))
                .orElse(List.of());
    }
}
