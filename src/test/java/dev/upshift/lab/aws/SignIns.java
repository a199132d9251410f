package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.object;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.lab.aws.wire.WireResponse;
import dev.upshift.lab.aws.wire.WireTrees;
import tools.jackson.databind.node.ObjectNode;

/** The two unsigned calls that give out a role's keys: for an SSO session, and for a CI job's or a pod's token. */
record SignIns(Identities identities) {
    static final String SSO_PATH = "/federation/credentials";

    private static final String WEB_IDENTITY = "AssumeRoleWithWebIdentity";

    WireResponse singleSignOn(WireRequest request) {
        if (!request.header("x-amz-sso_bearer_token").equals(AwsFront.SIGN_IN_TOKEN)) {
            return Protocol.REST_JSON.error(
                    new AwsError(401, "UnauthorizedException", "Session token not found or invalid"));
        }
        Identities.Session session = identities.newSession();
        ObjectNode keys = object().put("accessKeyId", session.accessKeyId())
                .put("secretAccessKey", session.secret())
                .put("sessionToken", session.token())
                .put("expiration", session.expiry().toEpochMilli());
        return WireResponse.json(200, object("roleCredentials", keys));
    }

    static boolean isWebIdentity(WireRequest request) {
        return request.scope().isEmpty() && WEB_IDENTITY.equals(WireTrees.text(request.form(), "Action"));
    }

    WireResponse webIdentity(WireRequest request) {
        if (!AwsFront.SIGN_IN_TOKEN.equals(WireTrees.text(request.form(), "WebIdentityToken"))) {
            return Protocol.QUERY.error(new AwsError(400, "ExpiredTokenException", "Token expired"));
        }
        ObjectNode user = object("Arn", WireTrees.required(request.form(), "RoleArn"));
        return Protocol.QUERY.answer(
                WEB_IDENTITY,
                object("Credentials", identities.newSession().asStsCredentials(), "AssumedRoleUser", user));
    }
}
