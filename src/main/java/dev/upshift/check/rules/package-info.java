/** The list of all rules, and the moments at which they run. */
package dev.upshift.check.rules;
