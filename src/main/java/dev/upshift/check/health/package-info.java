/** Rules about whether the cluster and what runs on it are well. */
package dev.upshift.check.health;
