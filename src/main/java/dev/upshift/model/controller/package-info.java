/** Controllers as they are installed: Helm releases, CRDs, and Karpenter's own objects. */
@NullMarked
package dev.upshift.model.controller;

import org.jspecify.annotations.NullMarked;
