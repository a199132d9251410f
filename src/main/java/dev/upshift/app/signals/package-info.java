/** Reads and judges the user's own signals: Prometheus queries and CloudWatch alarms. */
package dev.upshift.app.signals;
