package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Image;
import dev.upshift.port.EksPort;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Timing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Simulates creating and updating add-ons, including the effect of each conflict resolution mode on manual edits. */
final class AddonModel {
    private static final String COREFILE = "corefile";
    private static final String REPLICAS = "replicaCount";

    private final Account account;
    private final AddonValuesModel values;

    AddonModel(Account account) {
        this.account = account;
        values = new AddonValuesModel(account.offerings);
    }

    AddonSchema schema(String addon, Version version) {
        requireVersion(addon, version);
        return new AddonSchema(addon, version, values.schemaOf(addon, version));
    }

    String create(EksPort.AddonRequest request) {
        String name = request.addon();
        if (account.addons.containsKey(name)) {
            throw AwsRefusals.busy("Addon already exists.");
        }
        requireValid(request, null);
        Addon wanted = new Addon(
                name,
                request.version(),
                Status.ACTIVE,
                request.configurationValues(),
                request.serviceAccountRoleArn(),
                List.of(),
                List.of());
        // On creation, PRESERVE is accepted and acts like NONE.
        EksPort.Conflicts conflicts =
                request.conflicts() == EksPort.Conflicts.OVERWRITE ? request.conflicts() : EksPort.Conflicts.NONE;
        account.addonJobs.put(
                name,
                new EksState.AddonJob(/* updateId= */ null, wanted, conflicts, account.now, /* installed= */ false));
        store(wanted, Status.CREATING, List.of());
        return name;
    }

    String update(EksPort.AddonRequest request) {
        String name = request.addon();
        Addon present =
                Optional.ofNullable(account.addons.get(name)).orElseThrow(() -> AwsRefusals.notFound("add-on " + name));
        if (account.addonJobs.containsKey(name)) {
            throw AwsRefusals.busy("Addon " + name + " is currently in " + present.status() + " state");
        }
        requireValid(request, present);
        String values = orKept(request.configurationValues(), present.configurationValues());
        String role = orKept(request.serviceAccountRoleArn(), present.serviceAccountRoleArn());
        Addon wanted = new Addon(
                name, request.version(), Status.ACTIVE, values, role, present.podIdentityAssociations(), List.of());
        String id = account.startUpdate(
                        UpdateSubject.addon(name), Update.Type.ADDON_UPDATE, Update.Params.ofAddon(request.version()))
                .id();
        account.addonJobs.put(name, new EksState.AddonJob(id, wanted, request.conflicts(), account.now, false));
        store(present, Status.UPDATING, List.of());
        return id;
    }

    void advance() {
        for (EksState.AddonJob job : List.copyOf(account.addonJobs.values())) {
            String name = job.wanted().name();
            if (!job.installed()) {
                if (account.hasPassed(Timing.ADDON_START, job.startedAt())) {
                    install(job);
                }
            } else if (job.updateId() != null && account.conditions.has(Fault.ADDON_FAILS_MIDWAY)) {
                end(job, requireNonNull(account.addons.get(name)), tooFewReplicas(name));
            } else if (account.fleet.addon(name).isEmpty() || account.fleet.hasRolledOut(name)) {
                end(job, job.wanted(), null);
            } else if (account.hasPassed(Timing.ADDON_LIMIT, job.startedAt())) {
                end(job, job.wanted(), tooFewReplicas(name));
            }
        }
    }

    private void install(EksState.AddonJob job) {
        Addon wanted = job.wanted();
        String name = wanted.name();
        Addon present = requireNonNull(account.addons.get(name));
        Optional<AddonWorkload> running = account.fleet.addon(name);
        NavigableMap<String, JsonNode> configured = AddonPackage.settingsIn(name, wanted.configurationValues());
        NavigableMap<String, JsonNode> edits =
                editsOf(running, job.updateId() == null ? null : present.configurationValues());
        edits.keySet().removeAll(configured.keySet());
        if ((job.conflicts() == EksPort.Conflicts.NONE && !edits.isEmpty())
                || account.conditions.has(Fault.ADDON_CONFLICT)) {
            end(
                    job,
                    present,
                    new Issue(
                            "ConfigurationConflict",
                            "Conflicts found when trying to apply: " + edits.keySet(),
                            List.of(name)));
            return;
        }
        if (job.conflicts() == EksPort.Conflicts.OVERWRITE) {
            edits.clear();
        } else if (account.quirks.has(Quirk.PRESERVE_LOSES_COREFILE)) {
            edits.remove(COREFILE);
        }
        // An update resets the CoreDNS replica count, whether a user or an autoscaler changed it.
        edits.remove(REPLICAS);
        edits.putAll(configured);
        workloadOf(name, wanted.version(), wanted.serviceAccountRoleArn(), edits, running)
                .ifPresent(account.fleet::installAddon);
        account.addonJobs.put(
                name, new EksState.AddonJob(job.updateId(), wanted, job.conflicts(), job.startedAt(), true));
        if (job.updateId() != null && account.quirks.has(Quirk.ADDON_UPDATE_TIMES_OUT)) {
            account.updates.fail(job.updateId(), tooFewReplicas(name));
            store(wanted, Status.DEGRADED, List.of(tooFewReplicas(name)));
        }
    }

    private static Issue tooFewReplicas(String addon) {
        return new Issue(
                "InsufficientNumberOfReplicas",
                "The add-on is unhealthy because it doesn't have the desired number of replicas.",
                List.of(addon));
    }

    /** Empty for an add-on whose workload the sandbox does not know. */
    static Optional<AddonWorkload> workloadOf(
            String name,
            Version version,
            @Nullable String roleArn,
            Map<String, JsonNode> custom,
            Optional<AddonWorkload> running) {
        return AddonPackage.named(name).map(shipped -> {
            NavigableMap<String, JsonNode> settings = new TreeMap<>(shipped.stock());
            settings.putAll(custom);
            Image image = running.map(old -> new Image(old.image().repository() + ":" + version))
                    .orElse(shipped.imageAt(version));
            Owner owner = running.map(AddonWorkload::owner).orElse(Owner.UPSHIFT);
            return new AddonWorkload(name, shipped.workload(), image, owner, roleArn, AddonPackage.asList(settings));
        });
    }

    /** The settings that are neither as shipped nor as configured. */
    private static NavigableMap<String, JsonNode> editsOf(
            Optional<AddonWorkload> running, @Nullable String configurationValues) {
        NavigableMap<String, JsonNode> edits = new TreeMap<>();
        running.ifPresent(addon -> {
            Map<String, JsonNode> expected = new HashMap<>(
                    AddonPackage.named(addon.name()).map(AddonPackage::stock).orElse(Map.of()));
            expected.putAll(AddonPackage.settingsIn(addon.name(), configurationValues));
            addon.settings().stream()
                    .filter(setting -> !setting.value().equals(expected.get(setting.path())))
                    .forEach(setting -> edits.put(setting.path(), setting.value()));
        });
        return edits;
    }

    private void end(EksState.AddonJob job, Addon shown, @Nullable Issue error) {
        account.addonJobs.remove(shown.name());
        String id = job.updateId();
        if (error == null) {
            store(shown, Status.ACTIVE, List.of());
            Optional.ofNullable(id)
                    .filter(known -> account.updates.get(known).isRunning())
                    .ifPresent(account.updates::succeed);
        } else if (id == null) {
            store(shown, Status.CREATE_FAILED, List.of(error));
        } else {
            store(shown, Status.UPDATE_FAILED, List.of(error));
            account.updates.fail(id, error);
        }
    }

    private void requireValid(EksPort.AddonRequest request, @Nullable Addon present) {
        account.requireIdle(UpdateSubject.CLUSTER);
        if (!requireVersion(request.addon(), request.version()).fits(account.cluster.version())) {
            throw AwsRefusals.invalid("Addon version specified is not supported");
        }
        if (present != null
                && account.quirks.has(Quirk.CNI_STEPS_ENFORCED)
                && DefaultAddon.VPC_CNI.is(request.addon())
                && Math.abs(request.version().minor() - present.version().minor()) > 1) {
            throw AwsRefusals.invalid("Updating VPC-CNI can only go up or down 1 minor version at a time");
        }
        values.requireValid(request, present);
    }

    private AddonVersion requireVersion(String addon, Version version) {
        return account.offerings.versionsOf(addon).stream()
                .filter(offered -> offered.version().equals(version))
                .findFirst()
                .orElseThrow(() -> AwsRefusals.invalid("Addon " + addon + " has no version " + version));
    }

    private @Nullable String orKept(@Nullable String sent, @Nullable String present) {
        return sent != null || account.quirks.has(Quirk.OMITTED_FIELDS_CLEARED) ? sent : present;
    }

    private void store(Addon addon, Status status, List<Issue> issues) {
        account.addons.put(addon.name(), addon.withStatus(status, issues));
    }
}
