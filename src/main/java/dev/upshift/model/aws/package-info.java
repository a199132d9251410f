/** The EKS and EC2 resources of a cluster, free of SDK types. */
package dev.upshift.model.aws;
