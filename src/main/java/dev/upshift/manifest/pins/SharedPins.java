package dev.upshift.manifest.pins;

import dev.upshift.model.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Follows kustomizations, Terraform modules and GitOps objects from a pin to the clusters that use it. */
final class SharedPins {
    private final Map<String, List<FolderUse>> usesByPath;

    SharedPins(List<FolderUse> uses) {
        usesByPath = uses.stream().collect(Collectors.groupingBy(FolderUse::path));
    }

    Pin mark(Pin pin) {
        if (pin.sharedBy() != null || pin.form() == Pin.Form.IMAGE) {
            return pin;
        }
        SortedMap<String, FolderUse.User> users =
                lastUsersOf(FolderUse.normal(pin.version().file()));
        boolean several = users.size() > 1 || users.containsValue(FolderUse.User.SEVERAL_CLUSTERS);
        return several ? pin.shared(Words.some(List.copyOf(users.keySet()))) : pin;
    }

    /** A folder that nothing else uses stands for a cluster. */
    private SortedMap<String, FolderUse.User> lastUsersOf(String start) {
        SortedMap<String, FolderUse.User> users = new TreeMap<>();
        Set<String> seen = new HashSet<>(Set.of(start));
        Deque<String> files = new ArrayDeque<>(seen);
        while (!files.isEmpty()) {
            String file = files.pop();
            List<FolderUse> uses = usesOfFile(file);
            if (uses.isEmpty()) {
                users.put(file.contains("/") ? FolderUse.folderOf(file) : ".", FolderUse.User.CLUSTER);
            }
            for (FolderUse use : uses) {
                if (use.kind() != FolderUse.User.FILE) {
                    users.put(use.user(), use.kind());
                } else if (seen.add(use.user())) {
                    files.add(use.user());
                }
            }
        }
        return users;
    }

    /** A file that a kustomization lists is used through that. Any other is used with its folder, or with one that Flux searches. */
    private List<FolderUse> usesOfFile(String file) {
        String folder = FolderUse.folderOf(file);
        List<FolderUse> uses = usesOf(file);
        for (String path = file; uses.isEmpty() && path.contains("/"); ) {
            path = path.substring(0, path.lastIndexOf('/'));
            boolean isOwnFolder = path.equals(folder);
            uses = usesOf(path).stream()
                    .filter(use -> isOwnFolder || use.fromRoot())
                    .toList();
        }
        return uses;
    }

    /** The root of the repository is not known, so a path from there matches the end of a name. */
    private List<FolderUse> usesOf(String path) {
        List<FolderUse> uses = new ArrayList<>(usesByPath.getOrDefault(path, List.of()));
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            usesByPath.getOrDefault(path.substring(slash + 1), List.of()).stream()
                    .filter(FolderUse::fromRoot)
                    .forEach(uses::add);
        }
        // Flux's own Kustomization names the folder that it is in.
        uses.removeIf(use -> use.user().startsWith(path + "/"));
        return uses;
    }
}
