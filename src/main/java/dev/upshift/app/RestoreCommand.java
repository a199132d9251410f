package dev.upshift.app;

import dev.upshift.model.Target;
import dev.upshift.report.commands.ShellCommand;
import java.util.ArrayList;
import java.util.List;

/** Builds the command that undoes all of Upshift's temporary changes on a cluster. */
public final class RestoreCommand {
    private RestoreCommand() {}

    public static String of(Target target) {
        return of(target, Connection.KubeRoute.DIRECT, List.of());
    }

    /** @param flags further words, which are quoted here */
    public static String of(Target target, Connection.KubeRoute route, List<String> flags) {
        List<String> words = new ArrayList<>(List.of("upshift", "apply", "--abandon"));
        words.addAll(flagsOf(target));
        words.addAll(route.flags());
        words.addAll(flags);
        return ShellCommand.line(words);
    }

    /** The flags that name the cluster. */
    public static List<String> flagsOf(Target target) {
        if (!(target instanceof Target.Eks eks)) {
            return List.of("--sandbox", ((Target.SandboxDir) target).directory());
        }
        List<String> words = new ArrayList<>(List.of("--cluster", eks.name(), "--region", eks.region()));
        if (eks.profile() != null) {
            words.addAll(List.of("--profile", eks.profile()));
        }
        if (eks.roleArn() != null) {
            words.addAll(List.of("--role-arn", eks.roleArn()));
        }
        return words;
    }
}
