package dev.upshift.port;

/** An idempotency token: AWS answers a repeated request with the first one's result. At most 64 characters. */
public record RequestToken(String value) {}
