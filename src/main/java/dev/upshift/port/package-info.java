/**
 * Narrow interfaces to AWS, Kubernetes and time, each bound to one cluster. The real adapters and the sandbox both
 * implement them. Every call may throw {@link dev.upshift.port.PortException}; reads may come from several threads;
 * lists are whole, with paging done, in no promised order.
 */
package dev.upshift.port;
