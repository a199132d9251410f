package dev.upshift.observe;

import dev.upshift.model.Problem;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.port.PortException;
import dev.upshift.port.ReadPorts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs one snapshot's reads in parallel, and keeps the list of those that failed. */
final class Reads implements AutoCloseable {
    /** Enough to hide latency, and few enough that AWS does not throttle a cluster with many node groups. */
    private static final int CALLS_AT_ONCE = 8;

    /** Shared, since a run takes a snapshot at every gate and each would start some thirty threads. */
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Reads::daemon);

    private final Semaphore calls = new Semaphore(CALLS_AT_ONCE);
    private final List<UnreadableSource> unread = new CopyOnWriteArrayList<>();
    private final Executor threads;
    private volatile boolean closed;

    Reads() {
        this(THREADS);
    }

    private Reads(Executor threads) {
        this.threads = threads;
    }

    /** A sandbox answers in less time than it takes to hand a call to another thread. */
    static Reads of(ReadPorts ports) {
        return ports.clock().isVirtual() ? new Reads(Runnable::run) : new Reads();
    }

    /** Starts reading a source. The supplier waits for the list, which is empty if the source could not be read. */
    <T> Supplier<List<T>> start(Source.Type type, Supplier<List<T>> read) {
        return later(() -> attempt(Source.of(type), read).orElse(List.of()));
    }

    <T> Supplier<T> later(Supplier<T> work) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, threads);
        return () -> await(result);
    }

    /** Makes one call for each key, a few at a time, and gives the results in the keys' order. */
    <K, T> List<T> each(Collection<K> keys, Function<K, Stream<T>> call) {
        Executor executor = keys.size() == 1 ? Runnable::run : threads;
        List<CompletableFuture<Stream<T>>> results = new ArrayList<>();
        for (K key : keys) {
            if (closed) {
                throw new CancellationException("Nobody waits for this snapshot any more");
            }
            calls.acquireUninterruptibly();
            results.add(CompletableFuture.supplyAsync(() -> call.apply(key), executor)
                    .whenComplete((result, failure) -> calls.release()));
        }
        return results.stream().flatMap(Reads::await).toList();
    }

    /** As {@link #each}, where every key is a source of its own, so that one failure hides nothing else. */
    <K, T> List<T> eachSource(Source.Type type, Collection<K> keys, Function<K, Stream<T>> call) {
        return each(
                keys,
                key -> attempt(Source.of(type, key.toString()), () -> call.apply(key))
                        .orElseGet(Stream::empty));
    }

    <T> Optional<T> attempt(Source source, Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (PortException e) {
            failed(source, e);
            return Optional.empty();
        }
    }

    void failed(Source source, PortException failure) {
        if (failure.kind() == PortException.Kind.CREDENTIALS_EXPIRED) {
            throw failure;
        }
        Problem problem = failure.problem();
        String permission = failure.permission().orElse(null);
        unread.add(new UnreadableSource(
                source, permission == null ? problem.message() + " " + problem.fix() : problem.message(), permission));
    }

    List<UnreadableSource> unread() {
        return unread.stream()
                .sorted(Comparator.comparing(
                                (UnreadableSource entry) -> entry.source().type())
                        .thenComparing(entry -> entry.source().toString()))
                .toList();
    }

    @Override
    public void close() {

        closed = true;
    }

    private static <T> T await(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "upshift-read");
        thread.setDaemon(true);
        return thread;
    }
}
