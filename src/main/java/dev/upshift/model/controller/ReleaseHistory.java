package dev.upshift.model.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The revisions that Helm keeps of a release, oldest first. One that is not installed has none. */
public record ReleaseHistory(ObjectRef release, List<Revision> revisions) {
    public static ObjectRef refOf(String namespace, String name) {
        return ObjectKind.HELM_RELEASE.named(namespace, name);
    }

    public Optional<Revision> latest() {
        return last(revision -> true);
    }

    public Optional<Revision> deployed() {
        return last(revision -> revision.state() == Revision.State.DEPLOYED);
    }

    /** The last revision that worked before this chart was tried. */
    public Optional<Revision> before(Chart chart) {
        return last(revision -> !revision.isOursOf(chart)
                && (revision.state() == Revision.State.DEPLOYED || revision.state() == Revision.State.SUPERSEDED));
    }

    public int nextNumber() {
        return latest().map(Revision::number).orElse(0) + 1;
    }

    /** A rollback has no label of its own, so it counts as Upshift's if it undoes one of Upshift's revisions. */
    public boolean isOurs(Revision revision) {
        return revision.ours()
                || (revision.state() == Revision.State.PENDING_ROLLBACK
                        && last(earlier -> earlier.number() < revision.number())
                                .filter(Revision::ours)
                                .isPresent());
    }

    /** A blocker while someone else's operation is unfinished. */
    public Optional<Finding> heldByOthers() {
        return latest().filter(revision -> revision.isPending() && !isOurs(revision))
                .map(revision -> Finding.blocker(RuleId.RELEASE_PENDING)
                        .about(release)
                        .saying(
                                "Revision %d of %s is %s, and Upshift did not start it. Helm allows no other operation on the release until it finishes."
                                        .formatted(revision.number(), release, Names.of(revision.state())),
                                "Wait for that Helm operation to finish. If it is no longer running, delete the Secret sh.helm.release.v1.%s.v%d."
                                        .formatted(release.name(), revision.number())));
    }

    private Optional<Revision> last(Predicate<Revision> which) {
        return revisions.stream().filter(which).max(Comparator.comparingInt(Revision::number));
    }
}
