package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;

/**
 * The resource requests of a pod, or the allocatable resources of a node.
 *
 * @param gpus NVIDIA and AMD GPUs, and Neuron devices
 * @param others every other resource by its name, such as {@code ephemeral-storage}. A real node always has some, so
 *     for a node, none means that they are not known.
 */
public record Resources(
        long cpuMillis,
        long memoryBytes,
        int gpus,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> others) {
    public static final Resources NONE = new Resources(0, 0, 0);

    public Resources(long cpuMillis, long memoryBytes, int gpus) {
        this(cpuMillis, memoryBytes, gpus, Map.of());
    }
}
