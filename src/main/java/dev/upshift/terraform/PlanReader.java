package dev.upshift.terraform;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.terraform.TerraformPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/**
 * Reads the output of {@code terraform show -json}. No error quotes the input, or keeps the parser's exception, which
 * would quote it.
 *
 * @param name what errors call the input
 */
public record PlanReader(String name) {
    private static final String RIGHT_INPUT =
            "Run 'terraform plan -out=tfplan', then 'terraform show -json tfplan > plan.json'.";

    private static final String NOT_TEXT = "is not UTF-8 text, or UTF-16 with a byte order mark.";

    public TerraformPlan plan(InputStream bytes) throws IOException {
        ShowJson shown = find(bytes, ShowJson.Kind.PLAN);
        if (shown.errored()) {
            throw refusal(
                    "is a plan that ended in an error, so it lists only some of the changes.",
                    "Fix the errors that 'terraform plan' reported. " + RIGHT_INPUT);
        }
        if (shown.damaged()) {
            throw refusal("is damaged: one of its changes has no address, type or actions.", RIGHT_INPUT);
        }
        return shown.plan();
    }

    TerraformPlan state(InputStream bytes) throws IOException {
        return find(bytes, ShowJson.Kind.STATE).plan();
    }

    private ShowJson find(InputStream bytes, ShowJson.Kind wanted) throws IOException {
        // Jackson's byte parser cannot be used, because a wrapper's lines may come before the JSON.
        try {
            return find(new JsonExtractor(new YamlUnicodeReader(bytes)), wanted);
        } catch (CharacterCodingException e) {
            throw refusal(NOT_TEXT, RIGHT_INPUT);
        }
    }

    private ShowJson find(JsonExtractor output, ShowJson.Kind wanted) throws IOException {
        Set<ShowJson.Kind> seen = EnumSet.noneOf(ShowJson.Kind.class);
        ShowJson found = null;
        for (Optional<JsonParser> next = output.next(true); next.isPresent(); next = output.next(found == null)) {
            try (JsonParser json = next.get()) {
                ShowJson shown = read(json, found != null);
                output.resumeAfter(json);
                if (shown.kind() == wanted && found != null) {
                    throw refusal(
                            "contains more than one plan.", "Run 'upshift terraform guard' on each plan separately.");
                }
                found = shown.kind() == wanted ? shown : found;
                seen.add(shown.kind());
            }
        }
        if (found == null) {
            throw refusal(whatItIs(seen, output), RIGHT_INPUT);
        }
        if (!found.formatVersion().matches("([01]\\.\\d+)?")) {
            throw new UpshiftException(
                    Reason.NEWER_FORMAT,
                    name + " is in a later format than 1.x, which this release could misread.",
                    "Use a newer version of Upshift.");
        }
        return found;
    }

    /** A wrapper's line may look like the start of JSON, so a fault counts only in what may be a plan. */
    private ShowJson read(JsonParser json, boolean afterPlan) throws IOException {
        ShowJson shown = new ShowJson(json);
        try {
            shown.read();
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            boolean cutOff = e instanceof UnexpectedEndOfInputException
                    || String.valueOf(e.getOriginalMessage()).contains("end-of-input");
            if (shown.kind() == ShowJson.Kind.PLAN
                    || shown.kind() == ShowJson.Kind.STATE
                    || (cutOff && shown.kind() == ShowJson.Kind.OTHER && !afterPlan)) {
                String why = cutOff
                        ? "is cut off: it ends in the middle of the JSON."
                        : "is damaged or cut off: its JSON is not valid at character "
                                + json.currentLocation().getCharOffset() + ".";
                throw refusal(why, RIGHT_INPUT);
            }
        }
        return shown;
    }

    private static String whatItIs(Set<ShowJson.Kind> seen, JsonExtractor output) {
        if (seen.contains(ShowJson.Kind.STATE)) {
            return "is a state, not a plan: it is what 'terraform show -json' prints when no plan file is named.";
        }
        if (seen.contains(ShowJson.Kind.STATE_FILE)) {
            return "is a state file, not a plan.";
        }
        if (seen.contains(ShowJson.Kind.ENCRYPTED)) {
            return "is a plan or a state that OpenTofu has encrypted.";
        }
        if (seen.contains(ShowJson.Kind.LOG_LINE)) {
            return "is the log stream of 'terraform plan -json', which lacks the values that the guard checks.";
        }
        if (output.sawPlanProse()) {
            return "is the human-readable text of a plan, not its JSON.";
        }
        if (output.sawNul()) {
            return NOT_TEXT;
        }
        if (seen.isEmpty()) {
            return output.sawText() ? "contains no JSON object, so it is not a Terraform plan." : "is empty.";
        }
        return "is JSON, but not a Terraform plan.";
    }

    private UpshiftException refusal(String predicate, String fix) {
        return new UpshiftException(Reason.BAD_FILE, name + " " + predicate, fix);
    }
}
