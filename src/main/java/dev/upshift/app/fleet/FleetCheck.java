package dev.upshift.app.fleet;

import dev.upshift.app.CheckService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.fleet.Fleet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks every cluster, and reports each finding once, with the clusters that have it. */
public record FleetCheck(Members members) {
    /** @param to missing for each cluster's next version */
    public Findings check(Fleet fleet, @Nullable KubeVersion to) {
        Map<String, Findings> results = Fanout.HEAVY.each(
                fleet.members(),
                member -> check(member, to),
                (member, problem) -> new Findings(List.of(), List.of(Members.unreachable(member, problem))));
        Map<Finding, List<String>> clustersByFinding = new LinkedHashMap<>();
        results.forEach((name, result) -> {
            for (Finding finding : result.findings()) {
                clustersByFinding
                        .computeIfAbsent(finding, unused -> new ArrayList<>())
                        .add(name);
            }
        });
        Map<String, Integer> uses = new HashMap<>();
        List<Finding> merged = new ArrayList<>();
        clustersByFinding.forEach((finding, clusters) -> {
            int use = uses.merge(finding.fingerprint(), 1, Integer::sum);
            merged.add((use == 1 ? finding : finding.repeated(use)).inClusters(clusters));
        });
        merged.sort(Comparator.comparing(Finding::severity));
        return new Findings(
                merged,
                results.values().stream()
                        .flatMap(result -> result.unread().stream())
                        .toList());
    }

    private Findings check(Fleet.Member member, @Nullable KubeVersion to) {
        CommandContext context = members.contextOf(member);
        try (Connection connection = Members.connect(member, Connection.Intent.READ)) {
            CheckService checking = new CheckService(
                    context,
                    connection.observer().pinning(context.settings(), null).snapshot(context.catalog()));
            KubeVersion present = checking.snapshot().cluster().version();
            Findings found =
                    checking.check(checking.target(to != null && to.isBefore(present) ? present : to), connection);
            return new Findings(
                    found.findings(),
                    found.unread().stream()
                            .map(unread -> Members.of(member, unread))
                            .toList());
        }
    }
}
