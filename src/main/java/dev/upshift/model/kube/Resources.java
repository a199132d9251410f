package dev.upshift.model.kube;

/** Requests of a pod, or what a node can give. {@code gpus} counts NVIDIA and AMD GPUs and Neuron devices. */
public record Resources(long cpuMillis, long memoryBytes, int gpus) {
    public static final Resources NONE = new Resources(0, 0, 0);
}
