/** The packaged tool, run against a real Kubernetes control plane behind the model of EKS. */
package dev.upshift.lab;
