/** What EKS and EC2 say about a cluster, free of SDK types. */
package dev.upshift.model.aws;
