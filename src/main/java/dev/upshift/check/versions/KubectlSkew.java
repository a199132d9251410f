package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import java.util.List;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class KubectlSkew implements Rule {
    private static final String ID = "kubectl-skew";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.VERSIONS.rule(
                ID,
                "kubectl is supported within one minor version of the API server. Upshift itself does not need it.",
                "Install a kubectl that is compatible with the target version."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        return Stream.ofNullable(outlook.kubectl())
                .filter(kubectl -> Math.abs(kubectl.minorsBehind(outlook.to())) > 1)
                .map(kubectl -> Finding.warning(ID)
                        .at(outlook.to())
                        .saying(
                                "This machine's kubectl is %s, more than one minor version from %s."
                                        .formatted(kubectl, outlook.to()),
                                "Upshift does not use it. For your own commands, install kubectl " + outlook.to()
                                        + "."));
    }
}
