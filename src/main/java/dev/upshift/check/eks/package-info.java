/** Rules about what EKS itself needs or reports before it takes an update. */
package dev.upshift.check.eks;
