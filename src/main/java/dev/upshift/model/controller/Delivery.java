package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an Argo CD Application, or a Flux HelmRelease or Kustomization, says about its sources. It has no values and no credentials.
 *
 * @param charts those that come from a chart repository
 * @param manifests the folders of git repositories that it renders or applies
 * @param definedIn the folder that holds the object with the chart's version, if another GitOps object applies that
 * @param generatedBy the ApplicationSet that would overwrite an edit of the Application
 * @param skipsCrds an upgrade leaves the CRDs of a chart's crds folder as they are
 */
public record Delivery(
        List<ChartField> charts,
        List<Folder> manifests,
        @Nullable Folder definedIn,
        @Nullable ObjectRef generatedBy,
        boolean skipsCrds) {

    /** The field of a GitOps object that holds a chart's version, such as {@code spec.sources[1].targetRevision}. */
    public record ChartField(String chart, @Nullable String repository, ObjectRef object, String field) {}

    /** @param revision a branch, a tag or a commit */
    public record Folder(
            String repository, String path, @Nullable String revision) {
        @Override
        public String toString() {
            return "the path " + path + " of " + repository + (revision == null ? "" : " (" + revision + ")");
        }
    }

    public Optional<ChartField> chart(String name) {
        return charts.stream().filter(field -> field.chart().equals(name)).findFirst();
    }

    /** Sentences that say which folders to edit: those that it applies, or for a chart the one that defines it. */
    public List<String> whereabouts() {
        return Stream.concat(
                        manifests.stream().map(folder -> "It applies " + folder + "."),
                        Stream.ofNullable(charts.isEmpty() ? null : definedIn)
                                .map(folder -> "It is defined under " + folder + "."))
                .toList();
    }

    /** From folders of a repository, so no field pins a chart version. */
    public static Delivery ofManifests(List<Folder> manifests, boolean skipsCrds) {
        return new Delivery(List.of(), manifests, /* definedIn= */ null, /* generatedBy= */ null, skipsCrds);
    }
}
