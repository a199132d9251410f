/** Turns plans, findings and errors into text for people. Pure: values in, strings out. */
package dev.upshift.report;
