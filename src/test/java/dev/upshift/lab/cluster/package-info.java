/** A real Kubernetes control plane on loopback, with stand-ins for the kubelets and for Fargate. */
package dev.upshift.lab.cluster;
