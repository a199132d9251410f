/** Describes the cluster that a sandbox starts with, and how its AWS behaves. */
package dev.upshift.sandbox.spec;
