package dev.upshift.manifest.pins;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Something takes its manifests from a folder or a file.
 *
 * @param path as the scan names files, or from the root of a repository
 * @param user the file that names the path, or a cluster in words
 */
record FolderUse(String path, boolean fromRoot, String user, User kind) {
    enum User {
        FILE,
        CLUSTER,
        SEVERAL_CLUSTERS
    }

    static FolderUse inRepository(String path, String user, User kind) {
        return new FolderUse(normal(path), true, kind == User.FILE ? normal(user) : user, kind);
    }

    static FolderUse by(String file, String relative) {
        return new FolderUse(normal(folderOf(file) + "/" + relative), false, normal(file), User.FILE);
    }

    static String folderOf(String file) {
        return normal(file + "/..");
    }

    /** Without empty parts, and without the dots that can be resolved. A name in a scan need not be a valid path here. */
    static String normal(String path) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
                parts.removeLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return String.join("/", parts);
    }
}
