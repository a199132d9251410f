/** What a run tells: its events, and the audit trail beside the plan. */
package dev.upshift.run.journal;
