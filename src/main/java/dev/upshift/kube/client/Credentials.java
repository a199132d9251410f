package dev.upshift.kube.client;

import java.util.Optional;

/** The credentials that identify Upshift to the API server. */
interface Credentials {
    /** Returns empty if a client certificate is used instead. */
    Optional<String> token();

    /** The server has refused the last token. Only credentials that cache a token need to act. */
    default void discard() {}
}
