package dev.upshift.catalog;

import dev.upshift.model.kube.Pod;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The impact of a restart on well-known software. The header of {@code known-workloads.yaml} explains each field. */
public record KnownWorkloads(
        LocalDate asOf,
        List<String> sources,
        Pattern scratchVolumes,
        Pattern likelyScratchVolumes,
        Map<String, Known> workloads) {

    public record Known(
            List<String> images,
            Map<String, String> labels,
            boolean background,
            @Nullable Pattern scratchVolumes) {
        private boolean runsIn(Pod pod) {
            return PodLabels.match(labels, pod.labels())
                    || pod.spec().images().stream()
                            .anyMatch(image -> images.stream().anyMatch(image::isNamed));
        }
    }

    public boolean isBackground(Pod pod) {
        return workloads.values().stream().anyMatch(known -> known.background() && known.runsIn(pod));
    }

    public boolean holdsNoData(Pod pod, String volume) {
        return scratchVolumes.matcher(volume).matches()
                || workloads.values().stream()
                        .anyMatch(known -> known.scratchVolumes() != null
                                && known.scratchVolumes().matcher(volume).matches()
                                && known.runsIn(pod));
    }

    public boolean looksLikeScratch(String volume) {
        return likelyScratchVolumes.matcher(volume).matches();
    }
}
