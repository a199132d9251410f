package dev.upshift.model.controller;

import dev.upshift.model.Version;
import java.util.List;

/**
 * One version of a Helm chart.
 *
 * @param repository {@code oci://} and a path, the URL of a chart repository, or a folder of packaged charts
 * @param appVersion what the chart must say that it installs
 */
public record Chart(String repository, String name, String version, Version appVersion) {
    public boolean isInRegistry() {
        return repository.startsWith("oci://");
    }

    public boolean isInFolder() {
        return !repository.contains("://");
    }

    /** As helm's commands name it. */
    public List<String> asArguments() {
        if (isInFolder()) {
            return List.of(repository + "/" + name + "-" + version + ".tgz");
        }
        return isInRegistry()
                ? List.of(repository + "/" + name, "--version", version)
                : List.of(name, "--repo", repository, "--version", version);
    }

    @Override
    public String toString() {
        return "chart " + name + " " + version + " from " + repository;
    }
}
