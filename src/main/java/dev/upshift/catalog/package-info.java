/** Dated, sourced knowledge about EKS and Kubernetes. It lives in YAML files, which a user's own can overlay. */
package dev.upshift.catalog;
