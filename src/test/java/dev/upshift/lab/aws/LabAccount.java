package dev.upshift.lab.aws;

import dev.upshift.model.aws.Cluster;

/** Where the one cluster lives. */
record LabAccount(String id, String region, String cluster) {
    static LabAccount of(Cluster cluster) {
        String[] arn = cluster.arn().split(":", -1);
        return new LabAccount(arn[4], arn[3], cluster.name());
    }
}
