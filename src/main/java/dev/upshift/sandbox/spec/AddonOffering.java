package dev.upshift.sandbox.spec;

import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import java.util.List;

/**
 * The versions of one add-on that a sandbox offers in place of its built-in ones.
 *
 * @param schemas a version that has none here takes that of the nearest earlier version
 */
public record AddonOffering(List<AddonVersion> versions, List<AddonSchema> schemas) {}
