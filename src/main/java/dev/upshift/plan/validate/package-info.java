/** Proves a plan safe from its origin and its actions alone. It shares no logic with the planners, to catch theirs. */
package dev.upshift.plan.validate;
