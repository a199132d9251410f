package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.port.AlarmsPort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.cloudwatch.model.AlarmType;
import software.amazon.awssdk.services.cloudwatch.model.DescribeAlarmsRequest;
import software.amazon.awssdk.services.cloudwatch.model.DescribeAlarmsResponse;

/** Implements {@link AlarmsPort} with DescribeAlarms. */
record AlarmsAdapter(Clients clients) implements AlarmsPort {
    /** The most names in a request, and the most alarms in a page. */
    private static final int LIMIT = 100;

    @Override
    public List<Alarm> named(List<String> names) {
        List<Alarm> alarms = new ArrayList<>();
        for (int from = 0; from < names.size(); from += LIMIT) {
            alarms.addAll(describe(DescribeAlarmsRequest.builder()
                    .alarmNames(names.subList(from, Math.min(names.size(), from + LIMIT)))));
        }
        return alarms;
    }

    @Override
    public List<Alarm> startingWith(String prefix) {
        return describe(DescribeAlarmsRequest.builder().alarmNamePrefix(prefix));
    }

    /** Without the types, CloudWatch returns only metric alarms. */
    private List<Alarm> describe(DescribeAlarmsRequest.Builder which) {
        DescribeAlarmsRequest request = which.alarmTypes(
                        AlarmType.METRIC_ALARM, AlarmType.COMPOSITE_ALARM, AlarmType.LOG_ALARM)
                .maxRecords(LIMIT)
                .build();
        return clients.cloudWatch(
                "DescribeAlarms",
                cloudWatch -> cloudWatch.describeAlarmsPaginator(request).stream()
                        .flatMap(page -> alarmsOf(page).stream())
                        .toList());
    }

    private static List<Alarm> alarmsOf(DescribeAlarmsResponse page) {
        List<Alarm> alarms = new ArrayList<>();
        page.metricAlarms()
                .forEach(one -> alarms.add(alarm(
                        one.alarmName(), one.stateValueAsString(), one.stateReason(), one.evaluationStateAsString())));
        page.compositeAlarms()
                .forEach(one -> alarms.add(alarm(one.alarmName(), one.stateValueAsString(), one.stateReason(), null)));
        page.logAlarms()
                .forEach(one -> alarms.add(alarm(
                        one.alarmName(), one.stateValueAsString(), one.stateReason(), one.evaluationStateAsString())));
        return alarms;
    }

    private static Alarm alarm(
            @Nullable String name, @Nullable String state, @Nullable String reason, @Nullable String evaluation) {
        return new Alarm(
                AwsFields.required(name, "an alarm's name"),
                AwsFields.required(state, "an alarm's state"),
                AwsFields.text(reason),
                evaluation);
    }
}
