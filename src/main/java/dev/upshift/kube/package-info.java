/** The real Kubernetes adapter. The fabric8 client's types stay inside this package. */
package dev.upshift.kube;
