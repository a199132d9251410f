/** Reads and writes Upshift's own files: their JSON form, their envelope, and atomic writes. */
package dev.upshift.store;
