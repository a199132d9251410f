/** The AWS SDK's clients: credentials, transport, throttling and errors. */
@NullMarked
package dev.upshift.aws.client;

import org.jspecify.annotations.NullMarked;
