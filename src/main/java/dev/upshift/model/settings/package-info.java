/** Standing settings, as {@code upshift.yaml} gives them. A section that is left out takes its defaults. */
package dev.upshift.model.settings;
