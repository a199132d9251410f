package dev.upshift.lab.aws.wire;

/** An error as AWS sends it. */
public final class AwsError extends RuntimeException {
    private final int status;
    private final String code;

    public AwsError(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    public static AwsError notFound(String message) {
        return new AwsError(404, "ResourceNotFoundException", message);
    }

    public static AwsError invalidParameter(String message) {
        return new AwsError(400, "InvalidParameterException", message);
    }

    public static AwsError unknownOperation(String operation) {
        return new AwsError(400, "UnknownOperationException", "The front does not serve " + operation);
    }

    public int status() {
        return status;
    }

    public String code() {
        return code;
    }
}
