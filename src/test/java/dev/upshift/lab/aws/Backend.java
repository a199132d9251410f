package dev.upshift.lab.aws;

import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.ElbPort;
import dev.upshift.port.Ports;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.SsmPort;
import dev.upshift.sandbox.eks.EksModel;

/** The model that answers behind an {@link AwsFront}. */
public record Backend(
        EksPort.Writer eks,
        Ec2Port.Writer ec2,
        AutoScalingPort.Writer autoScaling,
        ElbPort elb,
        SsmPort ssm,
        QuotasPort quotas) {
    public static Backend of(Ports ports) {
        return new Backend(ports.eks(), ports.ec2(), ports.autoScaling(), ports.elb(), ports.ssm(), ports.quotas());
    }

    public static Backend of(EksModel model) {
        return new Backend(model.eks(), model.ec2(), model.autoScaling(), model.elb(), model.ssm(), model.quotas());
    }
}
