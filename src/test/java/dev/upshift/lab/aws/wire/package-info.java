/** The JSON, query and XML protocols in which AWS's services take requests and give answers. */
package dev.upshift.lab.aws.wire;
