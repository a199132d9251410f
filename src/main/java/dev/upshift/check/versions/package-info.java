/** Rules about which versions run, and which may run together. */
package dev.upshift.check.versions;
