package dev.upshift.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The limit only keeps a broken test from hanging. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReadsTest {
    private static final List<Integer> KEYS = IntStream.range(0, 40).boxed().toList();

    @Test
    void allSourcesTogetherMakeEightCallsAtOnceAndKeepTheirOrder() {
        Phaser eight = new Phaser(8);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Function<Integer, Stream<Integer>> call = key -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            eight.arriveAndAwaitAdvance();
            running.decrementAndGet();
            return Stream.of(key);
        };
        try (Reads reads = new Reads()) {
            Supplier<List<Integer>> other = reads.later(() -> reads.each(KEYS, call));

            assertThat(reads.each(KEYS, call)).isEqualTo(KEYS);
            assertThat(other.get()).isEqualTo(KEYS);
        }
        assertThat(most).hasValue(8);
    }

    @Test
    void aFailedCallMakesRoomForTheNext() {
        IllegalStateException failure = new IllegalStateException("No.");
        try (Reads reads = new Reads()) {
            for (List<Integer> keys : List.of(KEYS, List.of(1))) {
                assertThatThrownBy(() -> reads.each(keys, key -> {
                            throw failure;
                        }))
                        .isSameAs(failure);
            }
            assertThat(reads.each(KEYS, Stream::of)).isEqualTo(KEYS);
        }
    }

    @Test
    void aSnapshotThatWasGivenUpMakesNoMoreCalls() {
        List<Integer> called = new ArrayList<>();
        Reads reads = new Reads();
        reads.close();

        assertThatThrownBy(() -> reads.each(List.of(1), key -> Stream.of(called.add(key))))
                .isInstanceOf(CancellationException.class);
        assertThat(called).isEmpty();
    }
}
