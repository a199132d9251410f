/** The connection to the Kubernetes API server: kubeconfig, credentials, TLS, requests and paging. */
@NullMarked
package dev.upshift.kube.client;

import org.jspecify.annotations.NullMarked;
