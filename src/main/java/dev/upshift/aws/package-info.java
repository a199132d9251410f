/** The adapters to AWS. The SDK's types stay inside this package. */
package dev.upshift.aws;
