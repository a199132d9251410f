package dev.upshift.manifest.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upshift.manifest.tree.Unreadable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HclTest {
    private static String written(String text, Expression value) {
        return text.substring(value.span().start(), value.span().end());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void readsBlocksAndThePlaceOfEachValue(String lineEnd) {
        String text = """
            # A comment with a { in it
            resource "helm_release" karpenter {
              version = "0.2\\u0032.1" // pinned
              set { name = "a" }
              values = [<<-YAML
                image: ${var.image}
                  tag: $${literal}
                YAML
              ]
            }
            """.replace("\n", lineEnd);
        Body.Block release = Hcl.parse("main.tf", text).blocks("resource").get(0);
        Expression version = release.body().value("version").orElseThrow();

        assertThat(release.labels()).containsExactly("helm_release", "karpenter");
        assertThat(version.literal()).contains("0.22.1");
        assertThat(version.span().line()).isEqualTo(3);
        assertThat(written(text, version)).isEqualTo("\"0.2\\u0032.1\"");
        assertThat(release.body().bodies("set").get(0).literal("name")).contains("a");
        assertThat(release.body().value("values").orElseThrow().parts())
                .singleElement()
                .isInstanceOfSatisfying(
                        Expression.Interpolated.class,
                        values -> assertThat(values.text()).isEqualTo("image: (templated)\n  tag: ${literal}\n"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "var.version",
                "var.new ? \"2\" : \"1\"",
                "\"v${var.a[\"b\"]}\"",
                "try(local.a[0].b, null)",
                "{ for k, v in var.m : k => v... if v != null }",
                "[\n for s in var.l[*].id :\n upper(s)\n]",
                "provider::aws::arn_parse(x).y",
                "\"%{ for a, b in c ~}x%{ endfor }\"",
                "{ (var.k) = 1, \"b\" : 2 }",
                "-1"
            })
    void aComputedValueIsUnknown(String expression) {
        String text = "a = " + expression + " # why\nb = 1\n";
        Body file = Hcl.parse("main.tf", text);

        assertThat(file.literal("a")).isEmpty();
        assertThat(written(text, file.value("a").orElseThrow())).isEqualTo(expression);
        assertThat(file.literal("b")).contains("1");
    }

    @Test
    void readsTheJsonSyntax() {
        String text = """
            {"resource": {"helm_release": {"web": [{
              "version": "1.2.3", "chart": "${var.chart}", "set": [{"value": 7}]}]}}}
            """;
        Body.Block release = Hcl.parse("main.tf.json", text).blocks("resource").get(0);

        assertThat(release.labels()).containsExactly("helm_release", "web");
        assertThat(written(text, release.body().value("version").orElseThrow())).isEqualTo("\"1.2.3\"");
        assertThat(written(
                        text, release.body().bodies("set").get(0).value("value").orElseThrow()))
                .isEqualTo("7");
        assertThat(release.body().literal("chart")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a = \"open", "a = [1}", "a {", "a = <<EOT", "a =", "}", "ok = 2", "/* open", "a = \"\\u12\""})
    void aFaultNamesItsLine(String fault) {
        assertThatExceptionOfType(Unreadable.class)
                .isThrownBy(() -> Hcl.parse("main.tf", "ok = 1\n" + fault))
                .satisfies(refusal -> assertThat(refusal.line()).contains(2));
    }
}
