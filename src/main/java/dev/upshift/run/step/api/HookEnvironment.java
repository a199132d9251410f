package dev.upshift.run.step.api;

import dev.upshift.model.KubeVersion;
import dev.upshift.plan.Origin;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import java.util.LinkedHashMap;
import java.util.Map;

/** The variables that tell a hook what it is running for. */
public final class HookEnvironment {
    private HookEnvironment() {}

    public static Map<String, String> of(SavedPlan saved, StageId stage) {
        Origin origin = saved.plan().origin();
        Map<String, String> variables = new LinkedHashMap<>(
                of(origin.clusterName(), origin.region(), saved.plan().to()));
        variables.put("UPSHIFT_PLAN", saved.id());
        variables.put("UPSHIFT_STAGE", stage.text());
        return variables;
    }

    /** Where there is no plan. */
    public static Map<String, String> of(String cluster, String region, KubeVersion target) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("UPSHIFT_CLUSTER", cluster);
        variables.put("UPSHIFT_REGION", region);
        variables.put("UPSHIFT_TARGET", target.toString());
        return variables;
    }
}
