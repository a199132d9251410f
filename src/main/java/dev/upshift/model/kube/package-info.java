/** Slim records of Kubernetes objects: only the fields that decisions use. */
package dev.upshift.model.kube;
