package dev.upshift.aws.mapping;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.UpdateParam;
import software.amazon.awssdk.services.eks.model.UpdateParamType;

/** Maps the EKS API's description of an update. */
public final class UpdateMapper {
    private UpdateMapper() {}

    public static Update update(
            UpdateSubject subject, software.amazon.awssdk.services.eks.model.@Nullable Update given) {
        var answer = AwsFields.required(given, "the update of " + subject);
        return new Update(
                AwsFields.required(answer.id(), "the id of the update of " + subject),
                subject,
                AwsFields.constant(answer.typeAsString(), Update.Type.OTHER),
                AwsFields.constant(answer.statusAsString(), Update.State.UNKNOWN),
                params(answer.params()),
                Objects.requireNonNullElse(answer.createdAt(), Instant.EPOCH),
                answer.errors().stream()
                        .map(error ->
                                AwsFields.issue(error.errorCodeAsString(), error.errorMessage(), error.resourceIds()))
                        .toList());
    }

    private static Update.Params params(List<UpdateParam> params) {
        return new Update.Params(
                param(params, UpdateParamType.VERSION)
                        .flatMap(KubeVersion::tryParse)
                        .orElse(null),
                param(params, UpdateParamType.RELEASE_VERSION).orElse(null),
                param(params, UpdateParamType.LAUNCH_TEMPLATE_VERSION)
                        .flatMap(AwsFields::wholeNumber)
                        .orElse(null),
                param(params, UpdateParamType.ADDON_VERSION)
                        .flatMap(Version::tryParse)
                        .orElse(null));
    }

    private static Optional<String> param(List<UpdateParam> params, UpdateParamType type) {
        return params.stream().filter(param -> param.type() == type).findFirst().map(UpdateParam::value);
    }
}
