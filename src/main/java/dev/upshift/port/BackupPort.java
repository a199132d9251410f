package dev.upshift.port;

import java.util.Optional;

/** Write-once backups, each a Secret in {@code kube-system}, so that another machine can find them. */
public interface BackupPort {
    Optional<String> read(String name);

    interface Writer extends BackupPort {
        /** The name is a valid Secret name. Fails with {@link PortException.Kind#CONFLICT} if it exists. */
        void create(String name, String content);
    }
}
