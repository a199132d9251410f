package dev.upshift.aws.client;

import dev.upshift.process.CallLog;
import java.io.IOException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * Writes each attempt to the {@link CallLog}. An interceptor alone would miss the attempts that get no answer, and the
 * requests by which the SDK signs in.
 */
record LoggedHttpClient(SdkHttpClient client) implements SdkHttpClient {
    private static final ThreadLocal<String> NEXT_OPERATION = ThreadLocal.withInitial(() -> "");

    /** The SDK does not tell an HTTP client the operation's name, but it calls this just before, on the same thread. */
    static final ExecutionInterceptor NAMING = new ExecutionInterceptor() {
        @Override
        public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
            NEXT_OPERATION.set(attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME));
        }
    };

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        String operation = NEXT_OPERATION.get();
        NEXT_OPERATION.remove();
        return new Attempt(client.prepareRequest(request), operation, request.httpRequest());
    }

    private record Attempt(ExecutableHttpRequest prepared, String operation, SdkHttpRequest request)
            implements ExecutableHttpRequest {
        @Override
        public HttpExecuteResponse call() throws IOException {
            CallLog.Call call =
                    CallLog.request("aws", operation, request.method().name(), request.getUri());
            try {
                HttpExecuteResponse response = prepared.call();
                SdkHttpResponse head = response.httpResponse();
                call.answered(
                        head.statusCode(),
                        head.firstMatchingHeader("x-amzn-RequestId")
                                .or(() -> head.firstMatchingHeader("x-amz-request-id"))
                                .orElse(null));
                return response;
            } catch (IOException | RuntimeException e) {
                call.failed(e);
                throw e;
            }
        }

        @Override
        public void abort() {
            prepared.abort();
        }
    }

    @Override
    public String clientName() {
        return client.clientName();
    }

    @Override
    public void close() {
        client.close();
    }
}
