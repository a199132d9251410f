package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.access.Decision;
import dev.upshift.model.controller.RoleRights;
import dev.upshift.port.RolePort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.iam.model.EvaluationResult;

/** Implements {@link RolePort} with the AWS APIs. */
record RoleAdapter(EksCalls calls, Clients clients) implements RolePort {
    @Override
    public Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return calls.onCluster(
                        "ListPodIdentityAssociations",
                        eks -> eks
                                .listPodIdentityAssociationsPaginator(
                                        request -> request.clusterName(calls.clusterName())
                                                .namespace(namespace)
                                                .serviceAccount(serviceAccount))
                                .associations()
                                .stream()
                                .findFirst())
                .flatMap(summary -> calls.find(
                        "DescribePodIdentityAssociation",
                        eks -> eks.describePodIdentityAssociation(request ->
                                request.clusterName(calls.clusterName()).associationId(summary.associationId()))))
                .map(answer -> AwsFields.required(answer.association(), "a Pod Identity association"))
                // If the association has a target role, the pod gets that role's permissions.
                .map(association -> AwsFields.text(association.targetRoleArn()).isEmpty()
                        ? association.roleArn()
                        : association.targetRoleArn());
    }

    @Override
    public RoleRights simulate(ObjectRef workload, String roleArn, List<String> actions) {
        List<EvaluationResult> results = AwsFailures.call(
                "iam:SimulatePrincipalPolicy",
                () -> clients
                        .iam()
                        .simulatePrincipalPolicyPaginator(
                                request -> request.policySourceArn(roleArn).actionNames(actions))
                        .evaluationResults()
                        .stream()
                        .toList());
        List<String> denied = new ArrayList<>();
        List<String> undecided = new ArrayList<>();
        for (String action : actions) {
            Decision decision = IamAdapter.decisionOf(action, results);
            if (!(decision instanceof Decision.Allowed)) {
                (decision instanceof Decision.Denied ? denied : undecided).add(action);
            }
        }
        return new RoleRights(workload, roleArn, List.copyOf(denied), List.copyOf(undecided));
    }

    @Override
    public List<String> openReservations() {
        return new Reservations(clients).openOfOthers();
    }

    @Override
    public Optional<Boolean> publishesAmi(String parameter) {
        return Optional.of(AwsFailures.ifFound(() -> AwsFailures.call(
                        "ssm:GetParameter", () -> clients.ssm().getParameter(request -> request.name(parameter))))
                .isPresent());
    }
}
