package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Reservation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CapacityCallsTest extends WithFront {
    @Test
    void readsComeBackAsTheyWereGiven() {
        assertThat(ec2.offerings(List.of("g6.*"))).containsExactlyInAnyOrderElementsOf(model.offerings(List.of()));
        assertThat(session.autoScaling().scalingGroup("general")).isEqualTo(model.scalingGroup("general"));
        assertThat(ec2.vpcEndpoints("subnet-a")).isEqualTo(model.vpcEndpoints("subnet-a"));
        assertThat(ec2.reservations()).isEqualTo(model.reservations());
    }

    @Test
    void changesArriveAsTheyWereMade() {
        Reservation.Request request =
                new Reservation.Request("g6.xlarge", "eu-west-1a", 3, Reservation.PROBE, CannedAws.NOON);
        Nodegroup.Scaling zero = new Nodegroup.Scaling(0, 1, 0);

        assertThat(ec2.reserve(request, TOKEN).id()).isEqualTo("cr-2");
        ec2.cancelReservation("cr-2");
        eks.scaleNodegroup("general", zero, TOKEN);
        eks.enableExtendedSupport(TOKEN);
        ec2.createLaunchTemplateVersionOfType(CannedAws.TEMPLATE, "t3.small", "small", TOKEN);

        assertThat(model.changes)
                .containsExactly(
                        List.of(request, TOKEN),
                        List.of("cr-2"),
                        List.of("general", zero, TOKEN),
                        List.of(TOKEN),
                        List.of(CannedAws.TEMPLATE, "t3.small", "small", TOKEN));
    }

    @ParameterizedTest
    @EnumSource(Reservation.Verdict.class)
    void eachAnswerToAReservationIsToldFromTheOthers(Reservation.Verdict verdict) {
        model.reservationVerdict = verdict;

        assertThat(ec2.reserve(
                                new Reservation.Request(
                                        "g6.xlarge", "eu-west-1a", 1, Reservation.PROBE, CannedAws.NOON),
                                TOKEN)
                        .verdict())
                .isEqualTo(verdict);
    }

    @Test
    void aReservationThatIsMadeButHasFailedIsNoCapacity() {
        faults.edit(
                "ec2:CreateCapacityReservation",
                answer -> answer.withObject("capacityReservation").put("state", "failed"));

        assertThat(ec2.reserve(
                                new Reservation.Request(
                                        "g6.xlarge", "eu-west-1a", 1, Reservation.PROBE, CannedAws.NOON),
                                TOKEN)
                        .verdict())
                .isEqualTo(Reservation.Verdict.NO_CAPACITY);
    }
}
