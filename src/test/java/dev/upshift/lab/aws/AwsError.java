package dev.upshift.lab.aws;

/** An error as AWS sends it. */
public final class AwsError extends RuntimeException {
    private final int status;
    private final String code;

    public AwsError(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    static AwsError notFound(String message) {
        return new AwsError(404, "ResourceNotFoundException", message);
    }

    static AwsError invalidParameter(String message) {
        return new AwsError(400, "InvalidParameterException", message);
    }

    static AwsError unknownOperation(String operation) {
        return new AwsError(400, "UnknownOperationException", "The front does not serve " + operation);
    }

    int status() {
        return status;
    }

    String code() {
        return code;
    }
}
