package dev.upshift.model;

import java.util.Arrays;
import java.util.Optional;

/** The three add-ons that EKS installs into every new cluster, self-managed until someone adopts them. */
public enum DefaultAddon {
    VPC_CNI(ObjectKind.DAEMON_SET.named("kube-system", "aws-node"), "aws-node"),
    COREDNS(ObjectKind.DEPLOYMENT.named("kube-system", "coredns"), "coredns"),
    KUBE_PROXY(ObjectKind.DAEMON_SET.named("kube-system", "kube-proxy"), "kube-proxy");

    private final ObjectRef workload;
    private final String container;

    DefaultAddon(ObjectRef workload, String container) {
        this.workload = workload;
        this.container = container;
    }

    public static Optional<DefaultAddon> named(String addonName) {
        return Arrays.stream(values()).filter(addon -> addon.is(addonName)).findFirst();
    }

    /** The name that the EKS API knows it by. */
    public String addonName() {
        return Names.of(this);
    }

    public boolean is(String addonName) {
        return addonName().equals(addonName);
    }

    public ObjectRef workload() {
        return workload;
    }

    /** The container whose image tag is the add-on's version. */
    public String container() {
        return container;
    }
}
