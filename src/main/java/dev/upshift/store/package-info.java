/** Upshift's own files: their JSON form, their envelope, and writing them without ever leaving half of one. */
package dev.upshift.store;
