package dev.upshift.port;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A failed call, classified by what the caller should do next. */
public final class PortException extends UpshiftException {
    public enum Kind {
        /** No answer, a server error or throttling. A change may or may not have been made. */
        UNAVAILABLE(Reason.UNREACHABLE),
        /** Another update runs, perhaps one that EKS does not show. */
        BUSY(Reason.CLUSTER_BUSY),
        /** A compare-and-swap lost, or the object already exists. */
        CONFLICT(Reason.REQUEST_REFUSED),
        NOT_FOUND(Reason.REQUEST_REFUSED),
        DENIED(Reason.ACCESS_DENIED),
        CREDENTIALS_EXPIRED(Reason.CREDENTIALS_EXPIRED),
        /** The request is wrong, or not possible in this state. Sending it again cannot help. */
        REFUSED(Reason.REQUEST_REFUSED),
        /** EKS's readiness insights block the update. */
        BLOCKED_BY_INSIGHTS(Reason.BLOCKED);

        private final Reason reason;

        Kind(Reason reason) {
            this.reason = reason;
        }
    }

    private final Kind kind;
    private final @Nullable String permission;

    private PortException(
            Kind kind, String message, String fix, @Nullable String permission, @Nullable Throwable cause) {
        super(new Problem(kind.reason, message, fix), cause);
        this.kind = kind;
        this.permission = permission;
    }

    public PortException(Kind kind, String message, String fix, @Nullable Throwable cause) {
        this(kind, message, fix, null, cause);
    }

    public PortException(Kind kind, String message, String fix) {
        this(kind, message, fix, null, null);
    }

    /**
     * The permission is an IAM action such as {@code eks:ListInsights}, or an RBAC permission such as
     * {@code list pods}.
     */
    public static PortException denied(String permission, String message, @Nullable Throwable cause) {
        return new PortException(
                Kind.DENIED,
                message,
                "Grant the permission '" + permission + "' to the identity that runs Upshift.",
                permission,
                cause);
    }

    public Kind kind() {
        return kind;
    }

    public Optional<String> permission() {
        return Optional.ofNullable(permission);
    }

    /**
     * Empty if the read fails, for a caller that can do without the answer. Expired credentials are still thrown, because
     * every later call would fail too.
     */
    public static <T> Optional<T> ifReadable(Supplier<T> read) {
        return unless(failure -> failure.kind != Kind.CREDENTIALS_EXPIRED, () -> Optional.of(read.get()));
    }

    /** Empty if the read fails with this kind of failure. Every other failure is thrown. */
    public static <T> Optional<T> unless(Kind expected, Supplier<Optional<T>> read) {
        return unless(failure -> failure.kind == expected, read);
    }

    /** Empty if the identity lacks a permission for the read. */
    public static <T> Optional<T> ifPermitted(Supplier<T> read) {
        return unless(failure -> failure.permission != null, () -> Optional.of(read.get()));
    }

    private static <T> Optional<T> unless(Predicate<PortException> expected, Supplier<Optional<T>> read) {
        try {
            return read.get();
        } catch (PortException e) {
            if (!expected.test(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Whether the same call may succeed if it is simply made again. */
    public boolean mayPass() {
        return kind == Kind.UNAVAILABLE || kind == Kind.CONFLICT;
    }

    public UnreadableSource asUnread(Source source) {
        return new UnreadableSource(source, problem().message(), permission);
    }

    /** Repeats a compare-and-swap, which must read the object again each time, while another writer wins. */
    public static void retryingConflicts(int attempts, Runnable write) {
        for (int attempt = 1; ; attempt++) {
            try {
                write.run();
                return;
            } catch (PortException e) {
                if (e.kind() != Kind.CONFLICT || attempt == attempts) {
                    throw e;
                }
            }
        }
    }
}
