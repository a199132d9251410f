/** Samples the workloads and the user's health checks over time, and tells damage from ordinary change. */
package dev.upshift.run.health;
