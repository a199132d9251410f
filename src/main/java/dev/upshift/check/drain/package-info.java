/** Rules about whether pods can leave their nodes, and at what cost. */
package dev.upshift.check.drain;
