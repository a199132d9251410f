/** AWS's wire formats on loopback, in front of any model of EKS, so that the SDK and the AWS CLI run for real. */
package dev.upshift.lab.aws;
