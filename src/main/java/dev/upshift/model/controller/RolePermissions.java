package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import java.util.List;

/**
 * The result of an IAM policy simulation of a controller's role, for the actions that later releases need.
 *
 * @param undecided actions whose conditions a simulation cannot settle
 */
public record RolePermissions(ObjectRef workload, String roleArn, List<String> denied, List<String> undecided) {}
