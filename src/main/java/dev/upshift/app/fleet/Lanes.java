package dev.upshift.app.fleet;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Changes several clusters in parallel. */
record Lanes(int atOnce) {
    /**
     * Starts them in order, and returns when all that started have ended.
     *
     * @param mayStart asked before each
     */
    <T> void each(List<T> clusters, BooleanSupplier mayStart, Consumer<T> work) {
        ExecutorService lanes = Executors.newFixedThreadPool(atOnce);
        try {
            CompletableFuture.allOf(clusters.stream()
                            .map(cluster -> CompletableFuture.runAsync(
                                    () -> {
                                        if (mayStart.getAsBoolean()) {
                                            work.accept(cluster);
                                        }
                                    },
                                    lanes))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            lanes.shutdown();
        }
    }
}
