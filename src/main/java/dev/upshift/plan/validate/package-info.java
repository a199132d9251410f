/**
 * Proves a plan safe from its recorded cluster state and its actions alone. It shares no logic with the planners, so
 * that it can catch their mistakes.
 */
package dev.upshift.plan.validate;
