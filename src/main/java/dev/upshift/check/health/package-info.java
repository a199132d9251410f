/** Rules about the health of the cluster and its workloads. */
package dev.upshift.check.health;
