/** The seam between the model of EKS and the Kubernetes cluster under it. */
package dev.upshift.sandbox.fleet;
