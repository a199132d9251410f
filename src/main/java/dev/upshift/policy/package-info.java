/** Pure rules that checks, planners and handlers share: selectors, version skew, PDBs, surge and add-on versions. */
package dev.upshift.policy;
