/** The list of all rules, and the moments at which they are asked. */
package dev.upshift.check.rules;
