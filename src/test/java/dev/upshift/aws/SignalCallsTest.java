package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.signals.Monitoring;
import dev.upshift.app.signals.Signals;
import dev.upshift.model.Target;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.HealthPort.Sample;
import dev.upshift.process.LoggedCalls;
import dev.upshift.store.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.thirdparty.jackson.core.JsonFactory;
import software.amazon.awssdk.thirdparty.jackson.core.JsonGenerator;
import software.amazon.awssdk.thirdparty.jackson.core.JsonParser;
import software.amazon.awssdk.thirdparty.jackson.dataformat.cbor.CBORFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The real SDK and its signer, against a server that speaks CloudWatch's CBOR protocol. */
class SignalCallsTest {
    private static final String WORKSPACE =
            "'prometheus':{'workspace':'ws-1','region':'us-east-2','query':'a + b','max':1}";
    private static final Map<String, String> LISTS =
            Map.of("MetricAlarm", "MetricAlarms", "CompositeAlarm", "CompositeAlarms", "LogAlarm", "LogAlarms");

    private final Monitoring server = new Monitoring();
    private final Map<String, ObjectNode> alarms = new TreeMap<>();
    private final AwsSession session = FrontSessions.open(
            server.url(), new Target.Eks("shop", "eu-west-1", null, null), FrontSessions.USER, Instant::now);
    private final ManagedPrometheus managed = new ManagedPrometheus(
            "eu-west-1",
            () -> AwsSessionCredentials.create("AKID", "secret", "session-token"),
            new ProxyEnvironment(Map.of("AWS_ENDPOINT_URL", server.url().toString())));
    private final Signals signals =
            new Signals(managed, new Signals.OfCluster(managed, managed, session.alarms()), Signals.TIMEOUT);

    @BeforeEach
    void serve() {
        server.answer(this::describeAlarms);
    }

    @AfterEach
    void stop() {
        session.close();
        server.close();
    }

    @Test
    void everyOneOfManyAlarmsIsReadByNameAndByPrefix() {
        IntStream.range(100, 350).forEach(number -> alarm("shop-" + number, "MetricAlarm", "OK"));
        String byName = alarms.keySet().stream().collect(Collectors.joining("','", "'cloudwatch':{'alarms':['", "']}"));
        String byPrefix = "'cloudwatch':{'prefix':'shop-'}";
        assertThat(List.of(sample(byName), sample(byPrefix))).containsOnly(Sample.GOOD);
        assertThat(server.requests)
                .hasSize(6)
                .allMatch(asked -> asked.uri().getPath().endsWith("/operation/DescribeAlarms"));

        alarm("shop-349", "MetricAlarm", "ALARM");

        assertThat(List.of(sample(byName), sample(byPrefix)))
                .containsOnly(
                        Sample.bad(
                                "is bad: alarm 'shop-349' is in state ALARM. CloudWatch says of 'shop-349': Threshold Crossed."));
    }

    @ParameterizedTest
    @CsvSource({
        "CompositeAlarm, OK, , GOOD, is good",
        "CompositeAlarm, ALARM, , BAD, in state ALARM",
        "LogAlarm, ALARM, , BAD, in state ALARM",
        "MetricAlarm, INSUFFICIENT_DATA, , UNKNOWN, in state INSUFFICIENT_DATA",
        "MetricAlarm, OK, EVALUATION_FAILURE, UNKNOWN, OK with EVALUATION_FAILURE",
        "LogAlarm, OK, EVALUATION_ERROR, UNKNOWN, OK with EVALUATION_ERROR",
        "MetricAlarm, OK, PARTIAL_DATA, UNKNOWN, OK with PARTIAL_DATA",
        "MetricAlarm, SOMETHING_NEW, , UNKNOWN, SOMETHING_NEW"
    })
    void onlyAnAlarmThatWasEvaluatedAsOkIsGood(
            String type, String state, @Nullable String evaluation, Sample.Status expected, String detail) {
        alarm("checkout", type, state).put("EvaluationState", evaluation);

        Sample sample = sample("'cloudwatch':{'alarms':['checkout']}");

        assertThat(sample.status()).isEqualTo(expected);
        assertThat(sample.detail()).contains(detail);
    }

    @Test
    void aMistypedNameOrPrefixIsUnknown() {
        alarm("checkout", "MetricAlarm", "OK");

        assertThat(sample("'cloudwatch':{'alarms':['checkout','chekout']}").detail())
                .startsWith("is unknown: CloudWatch has no alarm named 'chekout' in");
        assertThat(sample("'cloudwatch':{'prefix':'chek'}").detail())
                .startsWith("is unknown: CloudWatch has no alarm whose name starts with 'chek'");
    }

    @Test
    void aDeniedCallIsUnknownAndNamesThePermission() {
        server.answer(asked -> cbor(
                403,
                Json.MAPPER.createObjectNode().put("__type", "AccessDenied").put("message", "No.")));
        assertThat(sample("'cloudwatch':{'prefix':'shop'}").detail())
                .contains("is unknown", "Grant the permission 'cloudwatch:DescribeAlarms'");

        server.answer(403, "{\"message\":\"The request had session-token\"}");
        assertThat(sample(WORKSPACE).detail())
                .contains("is unknown", "The request had", "Grant the permission 'aps:QueryMetrics'")
                .doesNotContain("session-token");
    }

    @Test
    void aQueryOfAWorkspaceIsSignedForItsRegion() {
        server.answer(200, Monitoring.vector("0"));

        assertThat(sample(WORKSPACE)).isEqualTo(Sample.GOOD);

        Monitoring.Asked asked = server.requests.get(0);
        assertThat(asked.uri()).hasToString("/workspaces/ws-1/api/v1/query?query=a%20%2B%20b");
        String authorization = asked.headers().getFirst("Authorization");
        assertThat(authorization).matches("AWS4-HMAC-SHA256 Credential=AKID/\\d{8}/us-east-2/aps/aws4_request, .*");
        assertThat(authorization.replaceAll(".*SignedHeaders=|,.*", "").split(";", -1))
                .contains("host", "x-amz-security-token")
                .allMatch(asked.headers()::containsKey);
    }

    @Test
    void aWorkspacesAddressFollowsItsPartition() {
        ManagedPrometheus plain =
                new ManagedPrometheus("eu-west-1", FrontSessions.USER, new ProxyEnvironment(Map.of()));

        assertThat(plain.endpointIn("eu-west-1")).isEqualTo("https://aps-workspaces.eu-west-1.amazonaws.com");
        assertThat(plain.endpointIn("cn-north-1")).endsWith(".amazonaws.com.cn");
    }

    private Sample sample(String source) {
        return signals.sample(Monitoring.check(source));
    }

    private ObjectNode alarm(String name, String type, String state) {
        ObjectNode alarm = Json.MAPPER
                .createObjectNode()
                .put("AlarmName", name)
                .put("type", type)
                .put("StateValue", state)
                .put("StateReason", "Threshold Crossed");
        alarms.put(name, alarm);
        return alarm;
    }

    /** Keeps CloudWatch's limits, and returns only the types that are asked for. */
    private Monitoring.Reply describeAlarms(Monitoring.Asked asked) {
        JsonNode request = Json.MAPPER.readTree(convert(asked.body(), new CBORFactory(), new JsonFactory()));
        List<String> names =
                request.path("AlarmNames").valueStream().map(JsonNode::asString).toList();
        List<JsonNode> types = request.path("AlarmTypes").valueStream().toList();
        if (names.size() > 100 || (request.has("AlarmNames") && request.has("AlarmNamePrefix"))) {
            return cbor(400, Json.MAPPER.createObjectNode().put("__type", "ValidationError"));
        }
        List<ObjectNode> matching = alarms.entrySet().stream()
                .filter(alarm -> names.isEmpty()
                        ? alarm.getKey()
                                .startsWith(request.path("AlarmNamePrefix").asString(""))
                        : names.contains(alarm.getKey()))
                .map(Map.Entry::getValue)
                .filter(alarm -> types.contains(alarm.path("type")))
                .toList();
        int from = Integer.parseInt(request.path("NextToken").asString("0"));
        ObjectNode page = Json.MAPPER.createObjectNode();
        matching.stream()
                .skip(from)
                .limit(100)
                .forEach(alarm ->
                        page.withArray(LISTS.get(alarm.path("type").asString())).add(alarm));
        if (from + 100 < matching.size()) {
            page.put("NextToken", Integer.toString(from + 100));
        }
        return cbor(200, page);
    }

    private static Monitoring.Reply cbor(int status, JsonNode body) {
        return new Monitoring.Reply(
                status,
                Map.of("smithy-protocol", "rpc-v2-cbor", "Content-Type", "application/cbor"),
                convert(body.toString().getBytes(StandardCharsets.UTF_8), new JsonFactory(), new CBORFactory()));
    }

    private static byte[] convert(byte[] bytes, JsonFactory from, JsonFactory to) {
        ByteArrayOutputStream converted = new ByteArrayOutputStream();
        try (JsonParser in = from.createParser(bytes);
                JsonGenerator out = to.createGenerator(converted)) {
            in.nextToken();
            out.copyCurrentStructure(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return converted.toByteArray();
    }

    @Test
    void aQueryIsLoggedWithoutItsTextOrItsSignature(@TempDir Path folder) throws IOException {
        assertThat(LoggedCalls.of(folder, () -> sample(WORKSPACE.replace("a + b", LoggedCalls.SECRET))))
                .singleElement()
                .asString()
                .startsWith("prometheus ")
                .endsWith(" query GET HOST/workspaces/ws-1/api/v1/query");
    }
}
