package dev.upshift.app.fleet;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Digests;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.run.journal.Journal;
import dev.upshift.store.CanonicalJson;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.IoFailures;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folder of a saved campaign: {@code campaign.json}, a plan for each cluster, and the start of each finished wave's
 * soak.
 */
public record CampaignFolder(Path folder) {
    private static final String INDEX = "campaign.json";

    /** By this machine's clock. If the record is lost, the soak begins again, which errs on the safe side. */
    public record Soak(String campaign, String wave, Instant since) {}

    /** Refuses a folder with a campaign that has started, because only its plans can resume it. */
    void prepare() {
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            if (files.anyMatch(file -> file.toString().endsWith(Journal.SUFFIX))) {
                throw UpshiftException.usage(
                        folder + " contains a campaign that has already started, and its plans would be lost.",
                        "Save to another folder.");
            }
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "Could not use " + folder + " as a folder: " + IoFailures.describe(e) + ".",
                    "Specify another folder.",
                    e);
        }
    }

    void write(Campaign campaign) {
        Documents.write(folder.resolve(INDEX), DocumentKind.CAMPAIGN, campaign);
    }

    /** Reads the campaign, even if some cluster has no plan. */
    public Campaign readAsItIs() {
        if (!Files.exists(folder.resolve(INDEX))) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "There is no campaign in " + folder + ".",
                    "Make one with 'upshift fleet plan FLEET --to VERSION --save DIR'.");
        }
        return Documents.read(folder.resolve(INDEX), DocumentKind.CAMPAIGN, Campaign.class);
    }

    /** Refuses a campaign in which some cluster has no plan, since a wave without it would prove too little. */
    public Campaign read() {
        Campaign campaign = readAsItIs();
        List<String> unplanned = campaign.fleet().members().stream()
                .filter(member -> campaign.of(member).problem() != null)
                .map(Fleet.Member::name)
                .toList();
        if (!unplanned.isEmpty()) {
            throw new UpshiftException(
                    Reason.BLOCKED,
                    "The campaign has no plan for " + Words.some(unplanned) + ".",
                    "Fix the problems that 'fleet plan' reported, or remove these clusters from the fleet"
                            + " file. Then plan again.");
        }
        return campaign;
    }

    /** It covers the waves, their soaks, and every plan's own digest. */
    public static String digestOf(Campaign campaign) {
        return Digests.sha256(CanonicalJson.of(Json.MAPPER.valueToTree(campaign)));
    }

    Path planFile(Campaign.Planned planned) {
        return folder.resolve(requireNonNull(planned.file()));
    }

    /** Whether a run has ever had this plan. */
    static boolean wasApplied(Path planFile) {
        return Files.exists(Journal.fileOf(planFile));
    }

    /** Empty for a cluster that needs no change. */
    Optional<SavedPlan> plan(Campaign.Planned planned) {
        if (planned.file() == null) {
            return Optional.empty();
        }
        SavedPlan saved = PlanFile.read(planFile(planned));
        if (!saved.digest().equals(planned.digest())) {
            throw new UpshiftException(
                    Reason.UNEXPECTED_DIGEST,
                    planFile(planned) + " is not the plan that this campaign made.",
                    "Restore the original plan file, or plan the fleet again.");
        }
        return Optional.of(saved);
    }

    /** Starts the soak if it has not begun. */
    Instant soakingSince(Campaign campaign, Fleet.Wave wave, Instant now) {
        Path file = soakFile(wave);
        Soak recorded = Files.exists(file) ? Documents.read(file, DocumentKind.SOAK, Soak.class) : null;
        if (recorded != null && recorded.campaign().equals(digestOf(campaign))) {
            return recorded.since();
        }
        Documents.write(file, DocumentKind.SOAK, new Soak(digestOf(campaign), wave.name(), now));
        return now;
    }

    void forgetSoak(Fleet.Wave wave) {
        try {
            Files.deleteIfExists(soakFile(wave));
        } catch (IOException e) {
            throw IoFailures.couldNot("delete " + soakFile(wave), e, "Check the folder's permissions.");
        }
    }

    private Path soakFile(Fleet.Wave wave) {
        return folder.resolve(wave.name() + ".soak.json");
    }
}
