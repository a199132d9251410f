package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Faults;
import dev.upshift.model.Problem;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RequestToken;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;

/** Gives each test the real adapter, talking to a front of its own with canned answers behind it. */
abstract class WithFront {
    static final RequestToken TOKEN = new RequestToken("step-1-attempt-0");

    final CannedAws model = new CannedAws();
    final AwsFront front = AwsFront.start(model.backend(), () -> CannedAws.API_SERVER);
    final Faults faults = front.faults();
    final AwsSession session = FrontSessions.open(front);
    final EksPort.Writer eks = session.eks();
    final Ec2Port.Writer ec2 = session.ec2();

    @AfterEach
    void stop() {
        session.close();
        front.close();
    }

    AwsSession open(Target.Eks target) {
        return FrontSessions.open(front.url(), target, FrontSessions.USER, Instant::now);
    }

    static PortException failureOf(Runnable call) {
        return assertThatExceptionOfType(PortException.class)
                .isThrownBy(call::run)
                .actual();
    }

    static Problem problemOf(Runnable call) {
        return assertThatExceptionOfType(UpshiftException.class)
                .isThrownBy(call::run)
                .actual()
                .problem();
    }
}
