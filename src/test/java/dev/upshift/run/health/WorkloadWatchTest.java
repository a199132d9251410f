package dev.upshift.run.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.sandbox.fleet.NewObjects;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pods and workloads that the sandbox does not simulate. */
class WorkloadWatchTest {
    private static final Duration POLL = Duration.ofSeconds(10);
    private static final ObjectRef API = ObjectRef.of("Deployment", "shop", "api");
    private static final ObjectRef CANARY = ObjectRef.of("ReplicaSet", "shop", "cart-7d4b9c8f6d");
    private static final ObjectRef STABLE = ObjectRef.of("ReplicaSet", "shop", "cart-5f6c7d8b9c");
    private static final PodSpec SPEC =
            NewObjects.podSpec(new Image("registry.example/app:1"), new Resources(1, 1, 0), List.of(), 30);

    private final Cluster cluster = new Cluster();
    private final WorkloadWatch watch =
            new WorkloadWatch(cluster, Catalog.bundled().operators(), POLL, POLL.multipliedBy(6));
    private Instant now = Instant.parse("2026-12-01T09:00:00Z");

    private static final class Cluster implements WorkloadWatch.Source {
        private Baseline baseline = Baseline.EMPTY;
        private List<Pod> pods = List.of();

        @Override
        public Baseline baseline() {
            return baseline;
        }

        @Override
        public Map<ObjectRef, Workload> workloads() {
            List<Pod> own = podsOf(API);
            Workload.Rollout rollout = NewObjects.rollingUpdate("25%", "25%");
            Workload.Replicas count = new Workload.Replicas(
                    own.size(), (int) own.stream().filter(Pod::ready).count(), own.size());
            return Map.of(
                    API,
                    NewObjects.workload(
                                    API, Owner.UPSHIFT, LabelSelector.of(Map.of()), Map.of(), SPEC, rollout, own.size())
                            .withRollout(rollout, count));
        }

        @Override
        public List<Node> nodes() {
            return List.of();
        }

        @Override
        public List<Pod> pods() {
            return pods;
        }

        @Override
        public List<Pod> podsOf(ObjectRef workload) {
            return pods.stream().filter(pod -> pod.workload().equals(workload)).toList();
        }
    }

    private static Pod pod(ObjectRef owner, String name, Pod.Phase phase, boolean ready, @Nullable String reason) {
        return new Pod("shop", name, Map.of(), owner, "node", phase, ready, false, reason, SPEC, 0);
    }

    private static Pod ready(ObjectRef owner, String name) {
        return pod(owner, name, Pod.Phase.RUNNING, true, null);
    }

    private static Pod waiting(ObjectRef owner, String name, @Nullable String reason) {
        return pod(owner, name, Pod.Phase.RUNNING, false, reason);
    }

    private void expect(ObjectRef workload, int ready, int missing) {
        cluster.baseline = new Baseline(
                List.of(),
                List.of(),
                List.of(),
                Map.of(workload.toString(), new Baseline.PodCount(ready, missing)),
                List.of());
    }

    /** Returns whether any of the polls found damage. */
    private boolean findsDamageIn(int polls, Pod... pods) {
        cluster.pods = List.of(pods);
        boolean found = false;
        for (int poll = 0; poll < polls; poll++) {
            watch.poll(now);
            found |= watch.degradations().stream().anyMatch(Degradation::isDamage);
            now = now.plus(POLL);
        }
        return found;
    }

    @ParameterizedTest
    @CsvSource({"Unschedulable, 18", ", 18", "ContainerCreating, 60"})
    void aWorkloadThatIsDownHasTimeToStartButNotForEver(@Nullable String reason, int polls) {
        expect(API, 1, 0);

        assertThat(findsDamageIn(polls, waiting(API, "a", reason))).isFalse();
        assertThat(findsDamageIn(3, waiting(API, "a", reason))).isTrue();
    }

    @Test
    void theTimeWithTooFewPodsDoesNotCountAsTimeWithNone() {
        expect(API, 2, 0);

        assertThat(findsDamageIn(30, ready(API, "a"), waiting(API, "b", null))).isFalse();
        assertThat(findsDamageIn(10, waiting(API, "c", "Unschedulable"), waiting(API, "b", null)))
                .isFalse();
    }

    @Test
    void aPodThatNeverBecomesReadyIsDamageAlthoughOthersServe() {
        expect(API, 2, 0);

        assertThat(findsDamageIn(62, ready(API, "a"), waiting(API, "b", null))).isTrue();
    }

    @Test
    void aPodThatWasFailingBeforeDoesNotTurnAMoveIntoDamage() {
        expect(API, 2, 1);
        Pod failing = waiting(API, "a", "CrashLoopBackOff");

        assertThat(findsDamageIn(12, failing, ready(API, "b"), waiting(API, "c", "ContainerCreating")))
                .isFalse();
        assertThat(findsDamageIn(1, failing, ready(API, "b"), waiting(API, "c", "CrashLoopBackOff")))
                .isTrue();
    }

    @Test
    void aLongArgoRolloutIsNoDamageButOneWhosePodsCrashIs() {
        expect(ready(STABLE, "any").workload(), 20, 0);
        for (int done = 0; done < 20; done++) {
            int starting = done;
            Pod[] pods = IntStream.range(0, 20)
                    .mapToObj(index -> index == starting
                            ? waiting(CANARY, "new" + index, null)
                            : index < starting ? ready(CANARY, "new" + index) : ready(STABLE, "old" + index))
                    .toArray(Pod[]::new);
            assertThat(findsDamageIn(12, pods)).isFalse();
            assertThat(watch.degradations())
                    .singleElement()
                    .matches(seen -> seen.since().isAfter(now.minusSeconds(130)));
        }

        assertThat(findsDamageIn(7, ready(STABLE, "old"), waiting(CANARY, "new", "CrashLoopBackOff")))
                .isTrue();
        assertThat(watch.degradations())
                .singleElement()
                .extracting(seen -> seen.finding().object())
                .hasToString("Rollout shop/cart");
    }

    @Test
    void jobsMayFinishOrFail() {
        ObjectRef job = ObjectRef.of("Job", "shop", "report");
        expect(job, 3, 0);

        findsDamageIn(
                70,
                pod(job, "a", Pod.Phase.SUCCEEDED, false, null),
                pod(job, "b", Pod.Phase.FAILED, false, null),
                waiting(job, "c", "CrashLoopBackOff"));

        assertThat(watch.degradations()).isEmpty();
    }

    @Test
    void damageEndsOnlyAfterAQuietPeriod() {
        expect(API, 1, 0);
        assertThat(findsDamageIn(1, waiting(API, "a", "CrashLoopBackOff"))).isTrue();

        findsDamageIn(6, ready(API, "a"));
        assertThat(watch.degradations()).hasSize(1);

        assertThat(findsDamageIn(1, ready(API, "a"))).isFalse();
    }

    @Test
    void verificationExcusesANewPodForAWhileButNotOneThatStopsBeingReady() {
        NewPods pods = new NewPods(POLL);
        pods.update(List.of(ready(API, "a"), ready(API, "b")), now);
        List<Pod> replaced = List.of(ready(API, "a"), waiting(API, "c", "ContainerCreating"));
        pods.update(replaced, now);

        assertThat(pods.explain(replaced, now.plusSeconds(50))).isTrue();
        assertThat(pods.explain(replaced, now.plusSeconds(60))).isFalse();

        pods.update(List.of(ready(API, "a"), ready(API, "c")), now);
        List<Pod> flapping = List.of(ready(API, "a"), waiting(API, "c", null));
        pods.update(flapping, now);
        assertThat(pods.explain(flapping, now)).isFalse();
    }
}
