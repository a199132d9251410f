package dev.upshift.kube.client;

import java.util.Optional;

/** Who we are to the API server. */
interface Credentials {
    /** Empty when a client certificate says it instead. */
    Optional<String> token();

    /** The server has refused the last token. */
    void discard();
}
