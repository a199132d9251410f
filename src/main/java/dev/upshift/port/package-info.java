/**
 * Narrow interfaces to AWS, Kubernetes and time, each bound to one cluster. The real adapters and the sandbox both
 * implement them. Every call may throw {@link dev.upshift.port.PortException}; reads may come from several threads;
 * lists are whole, with paging done, in no promised order.
 *
 * <p>There is one port for each API. A method that changes anything belongs on the port's nested {@code Writer}: that
 * keeps it from code that does not hold the lock, and makes the crash tests stop a run before and after each call.
 */
package dev.upshift.port;
