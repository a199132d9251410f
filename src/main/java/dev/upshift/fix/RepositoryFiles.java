package dev.upshift.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.fix.text.Editor;
import dev.upshift.fix.text.Unsafe;
import dev.upshift.model.Reason;
import dev.upshift.store.IoFailures;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens the files that a scan has named, each once. */
final class RepositoryFiles {
    private final Path workingDirectory;
    private final List<Path> roots = new ArrayList<>();
    private final Map<String, TextFile> opened = new HashMap<>();

    /** @param path without symbolic links */
    record TextFile(Path path, String text, Editor editor) {}

    RepositoryFiles(List<String> paths, Path workingDirectory) {
        try {
            this.workingDirectory = workingDirectory.toRealPath();
            for (String path : paths) {
                roots.add(workingDirectory.resolve(path).toRealPath());
            }
        } catch (IOException e) {
            throw IoFailures.unreadable(workingDirectory, Reason.BAD_FILE, e);
        }
    }

    TextFile open(String name) throws Unsafe {
        TextFile file = opened.get(name);
        if (file == null) {
            file = read(name);
            opened.put(name, file);
        }
        return file;
    }

    private TextFile read(String name) throws Unsafe {
        if (name.endsWith(".gz") || !Files.isRegularFile(workingDirectory.resolve(name))) {
            throw new Unsafe("It is in an archive or a stream. Edit the source that this was made from.");
        }
        try {
            Path path = workingDirectory.resolve(name).toRealPath();
            if (roots.stream().noneMatch(path::startsWith)) {
                throw new Unsafe("A symbolic link leads to it, from outside the paths that were given. Name " + path
                        + " to edit it.");
            }
            if (!Files.isWritable(path)) {
                throw new Unsafe("The file is read-only.");
            }
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(Files.readAllBytes(path)))
                    .toString();
            return new TextFile(path, text, Editor.of(name, text));
        } catch (CharacterCodingException e) {
            throw new Unsafe("The file is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new Unsafe("The file cannot be read: " + IoFailures.describe(e) + ".");
        }
    }

    /** A diff cannot lead out of a folder. So a file elsewhere is named from the top of its repository, or of the file system. */
    String nameInDiff(TextFile file) {
        Path base = workingDirectory;
        if (!file.path().startsWith(base)) {
            base = file.path();
            while (base.getParent() != null && !Files.exists(base.resolve(".git"))) {
                base = base.getParent();
            }
        }
        return base.relativize(file.path()).toString().replace(File.separatorChar, '/');
    }
}
