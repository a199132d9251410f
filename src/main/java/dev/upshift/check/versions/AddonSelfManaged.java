package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.snapshot.Snapshot;
import java.util.List;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class AddonSelfManaged implements Rule {
    private static final String ID = "addon-self-managed";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.ADDONS.rule(
                ID,
                "EKS does not update a VPC CNI, CoreDNS or kube-proxy that it does not manage.",
                "Let a plan adopt it, or update it yourself."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        return snapshot.kubernetes().defaultAddons().stream()
                .filter(install -> snapshot.wasRead(Source.Type.ADDONS)
                        && snapshot.eks().addon(install.addon().addonName()).isEmpty())
                .map(install -> Finding.warning(ID)
                        .about(install.addon().workload())
                        .saying(
                                "%s is self-managed (%s), so EKS will not update it."
                                        .formatted(
                                                install.addon().addonName(),
                                                install.image()
                                                        .version()
                                                        .map(Version::toString)
                                                        .orElse("version unknown")),
                                install.owner() == Owner.UPSHIFT
                                        ? "A plan adopts it as an EKS add-on, with its settings."
                                        : "A plan has manual steps in which you update it through "
                                                + install.owner().title() + "."));
    }
}
