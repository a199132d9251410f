package dev.upshift.fix.text;

/** An edit cannot be made safely. The message is the reason, as sentences for the user. */
public final class Unsafe extends Exception {
    public Unsafe(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
