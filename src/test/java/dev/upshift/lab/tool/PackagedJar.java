package dev.upshift.lab.tool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How the lab starts a JVM for {@code target/upshift.jar}. */
final class PackagedJar {
    static final Path FILE = Path.of("target", "upshift.jar").toAbsolutePath();
    static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private PackagedJar() {}

    static List<String> javaFlags() {
        assertThat(FILE).as("the packaged tool; 'mvn verify' builds it").exists();
        return List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable");
    }

    /** The process sees none of the developer's own variables, AWS files or clusters. */
    static void isolate(ProcessBuilder builder, Path home, Map<String, String> environment) {
        builder.directory(home.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().put("HOME", home.toString());
        builder.environment().put("KUBECONFIG", home.resolve("no-kubeconfig").toString());
    }
}
