package dev.upshift.model.kube;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record CronJob(
        String namespace,
        String name,
        Owner owner,
        Map<String, String> podLabels,
        PodSpec template,
        @Nullable PlacementPatch leftFargate)
        implements PodTemplateOwner {

    @Override
    public ObjectRef ref() {
        return ObjectKind.CRON_JOB.named(namespace, name);
    }
}
