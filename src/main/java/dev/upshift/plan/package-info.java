/** Plans as data: steps, their actions, and the state of the cluster that they were made for. */
package dev.upshift.plan;
