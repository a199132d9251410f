/** A model of EKS, EC2 and Auto Scaling on a virtual clock, behind the same ports as the real adapters. */
package dev.upshift.sandbox;
