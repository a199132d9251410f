package dev.upshift.app;

import dev.upshift.model.Target;
import dev.upshift.report.commands.ShellCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds the command that undoes all of Upshift's temporary changes on a cluster. */
public final class RestoreCommand {
    private RestoreCommand() {}

    public static String of(Target target) {
        return of(target, Connection.KubeRoute.DIRECT, List.of());
    }

    /** @param flags further words, which are quoted here */
    public static String of(Target target, Connection.KubeRoute route, List<String> flags) {
        List<String> words = new ArrayList<>(List.of("upshift", "apply", "--abandon"));
        if (target instanceof Target.Eks eks) {
            words.addAll(List.of("--cluster", eks.name(), "--region", eks.region()));
            Optional.ofNullable(eks.profile()).ifPresent(profile -> words.addAll(List.of("--profile", profile)));
            Optional.ofNullable(eks.roleArn()).ifPresent(role -> words.addAll(List.of("--role-arn", role)));
        } else {
            words.addAll(List.of("--sandbox", ((Target.SandboxDir) target).directory()));
        }
        words.addAll(route.flags());
        words.addAll(flags);
        return ShellCommand.line(words);
    }
}
