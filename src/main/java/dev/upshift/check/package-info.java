/** Checks that are pure functions of a snapshot: one small class per rule, in folders by subject. */
package dev.upshift.check;
