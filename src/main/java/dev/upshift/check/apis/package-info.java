/** Rules about API versions and other changes of Kubernetes that objects show, in files and in clusters. */
@NullMarked
package dev.upshift.check.apis;

import org.jspecify.annotations.NullMarked;
