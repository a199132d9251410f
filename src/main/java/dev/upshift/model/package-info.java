/** Versions, snapshots, findings and errors: immutable values with no I/O. Every other package builds on these. */
package dev.upshift.model;
