package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A workload or CronJob, which creates pods from a template that can be edited. */
public sealed interface PodTemplateOwner permits Workload, CronJob {
    ObjectRef ref();

    String namespace();

    Owner owner();

    Map<String, String> podLabels();

    PodSpec template();

    /** The edit with which Upshift took it off Fargate, if it did. */
    @Nullable
    PlacementPatch leftFargate();

    /** A pod as it would be made now. */
    default Pod nextPod() {
        return Pod.pending(namespace(), ref().name(), podLabels(), ref(), template());
    }
}
