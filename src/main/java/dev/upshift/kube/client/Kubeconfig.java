package dev.upshift.kube.client;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.NamedExtension;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One context of the user's kubeconfig files, of which the first to define a name wins. The names are looked up here
 * because fabric8 quietly falls back to the current context when one is missing.
 */
public final class Kubeconfig {
    private static final String FIX = "Check it with 'kubectl config view', or leave out --kubeconfig and --context to"
            + " reach the cluster at its EKS endpoint.";

    private static final String EXEC_EXTENSION = "client.authentication.k8s.io/exec";

    private final List<Path> paths;
    private final List<Config> files;
    private final String where;
    private final String contextName;
    private final Cluster cluster;
    private final NamedAuthInfo user;

    private Kubeconfig(List<Path> paths, @Nullable String wanted) {
        this.paths = paths;
        files = paths.stream().map(Kubeconfig::parse).toList();
        where = paths.stream().map(Path::toString).collect(Collectors.joining(", "));
        contextName = wanted == null ? currentContext() : wanted;
        NamedContext context = find("context", contextName, Config::getContexts, NamedContext::getName);
        if (context.getContext() == null) {
            throw unusable("it names no cluster", null);
        }
        cluster = find("cluster", context.getContext().getCluster(), Config::getClusters, NamedCluster::getName)
                .getCluster();
        user = find("user", context.getContext().getUser(), Config::getUsers, NamedAuthInfo::getName);
        if (cluster == null || !isUrl(cluster.getServer())) {
            throw unusable("its cluster has no server URL", null);
        }
    }

    public String contextName() {
        return contextName;
    }

    /** Without a file, the files are those that kubectl would read. Without a context, it is the current one. */
    public static Kubeconfig load(@Nullable Path file, @Nullable String context, Map<String, String> environment) {
        return new Kubeconfig(file == null ? usualFiles(environment) : List.of(file), context);
    }

    private static List<Path> usualFiles(Map<String, String> environment) {
        String listed = environment.getOrDefault("KUBECONFIG", "");
        if (listed.isBlank()) {
            return List.of(
                    Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube", "config"));
        }
        List<Path> present = Arrays.stream(listed.split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(Files::isRegularFile)
                .toList();
        if (present.isEmpty()) {
            throw new UpshiftException(Reason.BAD_KUBECONFIG, "None of the files in KUBECONFIG exists: " + listed, FIX);
        }
        return present;
    }

    private static Config parse(Path file) {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new UpshiftException(
                    Reason.BAD_KUBECONFIG, "The kubeconfig " + file + " does not exist or cannot be read.", FIX);
        }
        try {
            return KubeConfigUtils.parseConfig(file.toAbsolutePath().toFile());
        } catch (RuntimeException e) {
            // The parser's message quotes the file, which holds credentials.
            throw new UpshiftException(Reason.BAD_KUBECONFIG, file + " is not a valid kubeconfig.", FIX);
        }
    }

    private static boolean isUrl(@Nullable String text) {
        try {
            return text != null && URI.create(text).getHost() != null;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private String currentContext() {
        return files.stream()
                .map(Config::getCurrentContext)
                .filter(name -> name != null && !name.isEmpty())
                .findFirst()
                .orElseThrow(() -> new UpshiftException(
                        Reason.BAD_KUBECONFIG,
                        "The kubeconfig " + where + " has no current context.",
                        "Name one with --context."));
    }

    private <T> T find(
            String what, @Nullable String name, Function<Config, List<T>> section, Function<T, String> nameOf) {
        List<T> entries = files.stream()
                .map(section)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .toList();
        String known = entries.isEmpty() ? "none" : entries.stream().map(nameOf).collect(Collectors.joining(", "));
        String message = "The kubeconfig %s has no %s '%s'. It has %s."
                .formatted(where, what, Objects.requireNonNullElse(name, ""), known);
        return entries.stream()
                .filter(entry -> name != null && name.equals(nameOf.apply(entry)))
                .findFirst()
                .orElseThrow(() -> new UpshiftException(Reason.BAD_KUBECONFIG, message, FIX));
    }

    io.fabric8.kubernetes.client.Config clientConfig() {
        var config = io.fabric8.kubernetes.client.Config.empty();
        // With a provider set, fabric8 does not run exec plugins. ExecPlugin explains why that is needed.
        config.setOauthTokenProvider(() -> "");
        try {
            KubeConfigUtils.merge(config, contextName, files.toArray(Config[]::new));
        } catch (RuntimeException e) {
            throw unusable("its user's credentials cannot be read", e);
        }
        if (user().getAs() != null) {
            config.setImpersonateUsername(user().getAs());
            config.setImpersonateGroups(user().getAsGroups().toArray(String[]::new));
        }
        return config;
    }

    @Nullable
    String proxyUrl() {
        return cluster.getProxyUrl();
    }

    /** The cluster as {@code spec.cluster} of an ExecCredential describes it. */
    JsonNode clusterInfo() {
        ObjectNode info = KubeFields.object()
                .put("server", cluster.getServer())
                .put("tls-server-name", cluster.getTlsServerName())
                .put("certificate-authority-data", authorityData())
                .put("proxy-url", cluster.getProxyUrl())
                .put("disable-compression", cluster.getDisableCompression());
        Objects.requireNonNullElse(cluster.getExtensions(), List.<NamedExtension>of()).stream()
                .filter(extension -> EXEC_EXTENSION.equals(extension.getName()))
                .findFirst()
                .ifPresent(extension ->
                        info.set("config", KubeFields.MAPPER.readTree(Serialization.asJson(extension.getExtension()))));
        return info.removeNulls();
    }

    private @Nullable String authorityData() {
        String file = clientConfig().getCaCertFile();
        if (cluster.getCertificateAuthorityData() != null || file == null) {
            return cluster.getCertificateAuthorityData();
        }
        try {
            return Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of(file)));
        } catch (IOException e) {
            throw unusable("its certificate authority cannot be read", e);
        }
    }

    AuthInfo user() {
        return user.getUser() == null ? new AuthInfo() : user.getUser();
    }

    /** The file that defines the user, against which its relative paths are resolved. */
    Path userFile() {
        return files.stream()
                .filter(file -> file.getUsers() != null && file.getUsers().contains(user))
                .findFirst()
                .map(file -> paths.get(files.indexOf(file)).toAbsolutePath())
                .orElseThrow();
    }

    UpshiftException unusable(String why, @Nullable Throwable cause) {
        return new UpshiftException(
                new Problem(Reason.BAD_KUBECONFIG, "The " + this + " cannot be used: " + why + ".", FIX), cause);
    }

    @Override
    public String toString() {
        return "context '" + contextName + "' of " + where;
    }
}
