package dev.upshift.report.layout;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void nothingThatCouldSteerATerminalGetsThrough() {
        String hostile = "a\033[2J\r\n\t" + (char) 0x9b + (char) 0x202e + "é";

        assertThat(TextStyle.clean(hostile)).isEqualTo("a<U+001B>[2J\\r\\n <U+009B><U+202E>é");
        assertThat(TextStyle.clean("a\u200Db 👨\u200D🎨")).isEqualTo("a<U+200D>b 👨\u200D🎨");
        assertThat(TextStyle.COLOUR.strong("\033[0m")).isEqualTo("\033[1m<U+001B>[0m\033[0m");
    }

    @Test
    void wrappingKeepsWordsAndCommandsWhole() {
        assertThat(Wrapper.wrap("Then run `upshift apply p`, on arn:aws:eks:eu-west-1:1:cluster/shop now.", 22))
                .containsExactly("Then run", "`upshift apply p`, on", "arn:aws:eks:eu-west-1:1:cluster/shop", "now.");
        assertThat(Wrapper.wrap("It's held: run 'upshift unlock'.", 24))
                .containsExactly("It's held: run", "'upshift unlock'.");
    }

    @Test
    void wrappingKeepsLineBreaksIndentsAndAStrayBacktick() {
        assertThat(Wrapper.wrap("first\n  one `two three\n", 11)).containsExactly("first", "  one `two", "  three");
    }

    @Test
    void aTableAlignsItsColumnsAndWrapsTheLast() {
        Table table = new Table("NAME", "N", "NOTE")
                .alignRight(1)
                .row("general", 120, "a note that is too long for one line")
                .row("gpu", 3, "");

        assertThat(table.lines(TextStyle.PLAIN, 40))
                .containsExactly(
                        "NAME        N   NOTE",
                        "general   120   a note that is too long",
                        "                for one line",
                        "gpu         3");
    }

    @Test
    void onlyAnIndentedLineContinuesProse() {
        assertThat(new Page(TextStyle.PLAIN)
                        .labelled("Error: ", TextStyle.PLAIN::bad, "No group 'a\nDone.\rb':\n  one\n"))
                .hasToString("Error: No group 'a\\nDone.\\rb':\n         one\n");
    }
}
