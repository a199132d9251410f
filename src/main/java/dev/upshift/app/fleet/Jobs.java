package dev.upshift.app.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.upshift.model.Digests;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Converts a campaign to Kubernetes objects. Order needs no scheduler: a Job's first container waits for the Jobs
 * before it to complete, so one that fails blocks all that follow.
 *
 * @param roleArn the IAM role of the Jobs' service account
 */
public record Jobs(
        CampaignFolder folder,
        Campaign campaign,
        String namespace,
        String image,
        @Nullable String roleArn) {
    private static final String PLAN = "plan.json";
    private static final int LARGEST_CONFIG_MAP = 1_000_000;
    private static final int LONGEST_NAME = 63;
    private static final String LONGEST_WAIT = "--timeout=8760h";

    /** @param atOnce how many clusters of a wave go together, as one batch */
    public List<ObjectNode> objects(int atOnce) {
        List<ObjectNode> objects = access();
        List<String> before = List.of();
        Fleet.Wave previous = null;
        for (Fleet.Wave wave : campaign.fleet().waves()) {
            List<Fleet.Member> members = plannedIn(wave);
            if (members.isEmpty()) {
                continue;
            }
            if (previous != null) {
                List<ObjectNode> gates = gates(previous, before);
                objects.addAll(gates);
                before = namesOf(gates);
            }
            for (int start = 0; start < members.size(); start += atOnce) {
                List<ObjectNode> batch = new ArrayList<>();
                for (Fleet.Member member : members.subList(start, Math.min(start + atOnce, members.size()))) {
                    objects.add(configMap(member, wave));
                    String digest = requireNonNull(campaign.of(member).digest());
                    List<String> apply = List.of("apply", PLAN, "--yes", "--all-stages", "--expect-digest", digest);
                    batch.add(job("apply", member, wave, before, apply));
                }
                objects.addAll(batch);
                before = namesOf(batch);
            }
            previous = wave;
        }
        return objects;
    }

    /** Warns about plans that depend on something on this machine that a pod does not have. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (Fleet.Member member : campaign.fleet().members()) {
            folder.plan(campaign.of(member))
                    .map(SavedPlan::plan)
                    .ifPresent(plan -> Map.of(
                                    "is a sandbox",
                                    plan.target() instanceof Target.SandboxDir,
                                    "names an AWS profile",
                                    plan.target() instanceof Target.Eks eks && eks.profile() != null,
                                    "is reached through a kubeconfig",
                                    member.kubeconfig() != null || member.context() != null,
                                    "has hooks",
                                    !plan.settings().hooks().isEmpty(),
                                    "goes through Terraform",
                                    plan.steps().stream().anyMatch(Step::goesThroughTerraform))
                            .forEach((need, has) -> {
                                if (has) {
                                    warnings.add(member.name() + " " + need
                                            + ", so its Job needs files that the image does not have.");
                                }
                            }));
        }
        campaign.fleet().members().stream()
                .flatMap(member -> folder.plan(campaign.of(member)).stream())
                .flatMap(saved -> saved.plan().settings().notifications().stream())
                .map(channel -> "The Jobs send no notification to " + channel.urlEnv()
                        + " until you add that variable to their containers.")
                .distinct()
                .forEach(warnings::add);
        return warnings.stream().sorted().toList();
    }

    private List<ObjectNode> access() {
        List<ObjectNode> objects = template("access")
                .valueStream()
                .map(ObjectNode.class::cast)
                .collect(Collectors.toCollection(ArrayList::new));
        objects.forEach(object -> object.withObject("metadata").put("namespace", namespace));
        if (roleArn != null) {
            objects.get(0).withObject("/metadata/annotations").put("eks.amazonaws.com/role-arn", roleArn);
        }
        return objects;
    }

    /** Each waits for the wave, sleeps through its soak, and verifies one of its clusters. */
    private List<ObjectNode> gates(Fleet.Wave wave, List<String> lastBatch) {
        List<ObjectNode> gates = plannedIn(wave).stream()
                .map(member -> job("verify", member, wave, lastBatch, List.of("verify", "--plan", PLAN)))
                .toList();
        if (!wave.soak().isZero()) {
            String seconds = Long.toString(wave.soak().plusMillis(999).toSeconds());
            gates.forEach(gate -> gate.withArray("/spec/template/spec/initContainers")
                    .add(container("soak", "sleep", List.of(seconds))));
        }
        return gates;
    }

    private ObjectNode job(
            String task, Fleet.Member member, Fleet.Wave wave, List<String> after, List<String> arguments) {
        ObjectNode job = described((ObjectNode) template("job"), task, member, wave);
        ObjectNode pod = job.withObject("/spec/template/spec");
        if (!after.isEmpty()) {
            List<String> wait = Stream.concat(
                            Stream.of("wait", "--namespace=" + namespace, "--for=condition=Complete", LONGEST_WAIT),
                            after.stream().map("job/"::concat))
                    .toList();
            pod.withArray("initContainers").add(container("wait", "kubectl", wait));
        }
        // Only the file is mounted, so that the journal and the backups can be written beside it.
        ObjectNode upshift = container("upshift", "upshift", arguments);
        upshift.withArray("volumeMounts")
                .addObject()
                .put("name", "plan")
                .put("mountPath", "/work/" + PLAN)
                .put("subPath", PLAN);
        pod.withArray("containers").add(upshift);
        pod.withArray("volumes")
                .addObject()
                .put("name", "plan")
                .putObject("configMap")
                .put("name", nameOf("plan", member));
        return job;
    }

    private ObjectNode container(String name, String program, List<String> arguments) {
        ObjectNode container = Json.MAPPER.createObjectNode().put("name", name).put("image", image);
        container.putArray("command").add(program);
        arguments.forEach(container.putArray("args")::add);
        return container.setAll((ObjectNode) template("container"));
    }

    private ObjectNode configMap(Fleet.Member member, Fleet.Wave wave) {
        String plan = Json.MAPPER
                .readTree(PlanFile.reformat(folder.planFile(campaign.of(member))))
                .toString();
        if (plan.getBytes(UTF_8).length > LARGEST_CONFIG_MAP) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The plan of " + member.name() + " is too large for a ConfigMap, which holds 1 MB.",
                    "Run the campaign with 'upshift fleet apply'.");
        }
        ObjectNode map = described(
                Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "ConfigMap"), "plan", member, wave);
        map.put("immutable", true).putObject("data").put(PLAN, plan);
        return map;
    }

    private ObjectNode described(ObjectNode object, String task, Fleet.Member member, Fleet.Wave wave) {
        ObjectNode described =
                Json.MAPPER.createObjectNode().setAll(object.deepCopy().retain("apiVersion", "kind"));
        ObjectNode metadata = described
                .putObject("metadata")
                .put("name", nameOf(task, member))
                .put("namespace", namespace);
        metadata.putObject("labels")
                .put("app.kubernetes.io/name", "upshift")
                .put("upshift.dev/campaign", SavedPlan.idOf(CampaignFolder.digestOf(campaign)));
        metadata.putObject("annotations")
                .put("upshift.dev/wave", wave.name())
                .put("upshift.dev/cluster", member.name());
        return described.setAll(object);
    }

    /** The digest keeps names apart that are alike once they are cut and in lower case, and those of other campaigns. */
    private String nameOf(String task, Fleet.Member member) {
        String unique = "-"
                + Digests.sha256(CampaignFolder.digestOf(campaign) + member.name())
                        .substring(0, 8);
        String readable = task + "-" + member.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return readable.substring(0, Math.min(readable.length(), LONGEST_NAME - unique.length())) + unique;
    }

    private List<Fleet.Member> plannedIn(Fleet.Wave wave) {
        return wave.clusters().stream()
                .filter(member -> campaign.of(member).file() != null)
                .toList();
    }

    private static List<String> namesOf(List<ObjectNode> objects) {
        return objects.stream()
                .map(object -> object.at("/metadata/name").asString())
                .toList();
    }

    private static JsonNode template(String name) {
        return YAMLMapper.shared().readTree(Bundled.text("fleet/" + name + ".yaml"));
    }
}
