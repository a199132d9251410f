package dev.upshift.cli;

import dev.upshift.aws.AwsWarmUp;
import dev.upshift.cli.support.StopSignal;
import dev.upshift.cli.support.Terminal;
import dev.upshift.kube.client.KubeWarmUp;
import dev.upshift.process.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the common commands and the clients once, in silence, so that Java can archive the classes that they load. It
 * opens no connection, and reads neither credentials nor a kubeconfig.
 */
public final class WarmUp {
    private static final String MANIFESTS = """
            {"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": "a"}}
            ---
            apiVersion: policy/v1beta1
            kind: PodDisruptionBudget
            metadata: {name: b}
            ---
            apiVersion: v1
            kind: Namespace
            """;

    /** Most of their classes are used only by a real connection, so they are loaded by name. */
    private static final List<String> JDK_PACKAGES = List.of(
            "java.base/sun/net/www/http",
            "java.base/sun/net/www/protocol/http",
            "java.base/sun/net/www/protocol/https",
            "java.base/sun/security/provider/certpath",
            "java.base/sun/security/ssl",
            "java.base/sun/security/validator",
            "java.net.http/jdk/internal/net/http",
            "java.net.http/jdk/internal/net/http/common");

    private static final Pattern LIBRARY_CLASSES = Pattern.compile(
            "(dev/upshift|io/fabric8/kubernetes/client/(jdk)?http|software/amazon/awssdk/http/urlconnection)/.*\\.class");

    private WarmUp() {}

    /** With the argument {@code clients}, the AWS and Kubernetes clients are loaded too. */
    public static void main(String[] args) throws IOException {
        try (ScratchFolder scratch = new ScratchFolder()) {
            Path folder = Files.createDirectory(scratch.resolve("manifests"));
            Files.writeString(folder.resolve("sample.yaml"), MANIFESTS);
            PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
            Terminal silent = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, Set.of(), Map.of(), folder);
            for (String command : List.of(
                    "scan . --to 1.36",
                    "scan . --to 1.36 -o json",
                    "scan . --to 1.36 -o sarif",
                    "--help",
                    "scan --help",
                    "demo",
                    "sandbox create box",
                    "status --sandbox box")) {
                Main.run(silent, new StopSignal(), command.split(" ", -1));
            }
            if (List.of(args).contains("clients")) {
                AwsWarmUp.run(scratch.resolve("missing"));
                KubeWarmUp.run();
                loadJdkPackages();
                loadLibraryClasses();
            }
        }
    }

    private static void loadJdkPackages() throws IOException {
        for (String name : JDK_PACKAGES) {
            Path folder = Path.of(URI.create("jrt:/" + name));
            // They are internal, so another release of Java may not have them.
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.list(folder)) {
                    files.map(file -> name.substring(name.indexOf('/') + 1) + "/" + file.getFileName())
                            .filter(file -> file.endsWith(".class"))
                            .forEach(WarmUp::load);
                }
            }
        }
    }

    private static void loadLibraryClasses() throws IOException {
        for (URL manifest : Collections.list(ClassLoader.getSystemResources(JarFile.MANIFEST_NAME))) {
            if (manifest.openConnection() instanceof JarURLConnection jar) {
                jar.getJarFile().stream()
                        .map(JarEntry::getName)
                        .filter(LIBRARY_CLASSES.asMatchPredicate())
                        .forEach(WarmUp::load);
            }
        }
    }

    private static void load(String file) {
        String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
        try {
            Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(file + " is listed, but cannot be loaded", e);
        }
    }
}
