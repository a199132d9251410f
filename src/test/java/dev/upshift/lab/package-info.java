/** The packaged tool, run as a process against a real Kubernetes control plane behind the model of EKS. */
package dev.upshift.lab;
