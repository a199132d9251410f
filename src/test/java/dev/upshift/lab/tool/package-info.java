/** Runs the packaged tool, each time in a folder of its own and with only the given environment variables. */
package dev.upshift.lab.tool;
