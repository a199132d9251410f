/** Pure rules that checks, planners and handlers share: selectors, version skew, budgets, surge and add-on builds. */
package dev.upshift.policy;
