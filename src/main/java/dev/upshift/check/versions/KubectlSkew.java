package dev.upshift.check.versions;

import dev.upshift.check.Evidence;
import dev.upshift.check.Outlook;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import java.util.stream.Stream;

public final class KubectlSkew implements Rule {
    private static final String ID = "kubectl-skew";

    @Override
    public Stream<Finding> beforePlanning(Outlook outlook, Evidence evidence) {
        return Stream.ofNullable(outlook.kubectl())
                .filter(kubectl -> Math.abs(kubectl.minorsBehind(outlook.to())) > 1)
                .map(kubectl -> Finding.warning(ID)
                        .at(outlook.to())
                        .saying(
                                "This machine's kubectl is %s, more than one minor from %s."
                                        .formatted(kubectl, outlook.to()),
                                "Upshift does not use it. For your own commands, install kubectl " + outlook.to()
                                        + "."));
    }
}
