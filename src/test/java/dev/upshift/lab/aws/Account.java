package dev.upshift.lab.aws;

import dev.upshift.model.aws.Cluster;

/** Where the one cluster lives. */
record Account(String id, String region, String cluster) {
    static Account of(Cluster cluster) {
        String[] arn = cluster.arn().split(":", -1);
        return new Account(arn[4], arn[3], cluster.name());
    }
}
