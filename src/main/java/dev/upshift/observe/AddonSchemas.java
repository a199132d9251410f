package dev.upshift.observe;

import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonValuesCheck.Verdict;
import dev.upshift.policy.addon.AddonValuesValidator;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Reads add-ons' schemas in order to check configuration values, which is worth trying but never required. */
public final class AddonSchemas {
    private AddonSchemas() {}

    /** Empty if it cannot be read. The version then has no verdict, and a plan that installs it warns of that. */
    public static Optional<AddonSchema> read(EksPort eks, String addon, Version version) {
        return PortException.ifReadable(() -> eks.addonSchema(addon, version));
    }

    /** The installed version's schema is read only if some other rejects the values. */
    public static List<Verdict> judge(EksPort eks, Version installed, JsonNode values, List<AddonSchema> schemas) {
        List<Verdict> verdicts = verdicts(new AddonValuesValidator(values, Optional.empty()), schemas);
        if (verdicts.stream().allMatch(verdict -> verdict.rejections().isEmpty())) {
            return verdicts;
        }
        return verdicts(
                new AddonValuesValidator(values, read(eks, schemas.get(0).addon(), installed)), schemas);
    }

    private static List<Verdict> verdicts(AddonValuesValidator validator, List<AddonSchema> schemas) {
        return schemas.stream()
                .flatMap(schema -> validator.judge(schema).stream())
                .toList();
    }
}
