/** The events of a run, and the journal that records them next to the plan file. */
package dev.upshift.run.journal;
