package dev.upshift.manifest;

import static java.util.stream.Collectors.groupingBy;

import dev.upshift.catalog.ApiRemovals;
import dev.upshift.manifest.hcl.Body;
import dev.upshift.manifest.hcl.Expression;
import dev.upshift.manifest.tree.ManifestText;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Inventory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Finds the Kubernetes objects and versions in a Terraform file. */
record TerraformObjects(ApiRemovals apis, Nested nested, Source source, Inventory.Builder found) {
    /** Resource types that send the manifest in their arguments to a cluster, or address an object by its API version. */
    private static final Pattern DEPLOYS =
            Pattern.compile("(kubernetes|kubectl|k8s)_manifest|kubernetes_(labels|annotations|env|resources?)");

    private static final Map<String, String> KUBERNETES_NAMES =
            Map.of("api_version", "apiVersion", "scale_target_ref", "scaleTargetRef");

    /** Returns how many resources describe an object or a cluster in Terraform's own terms. */
    int read(Body file) {
        int objects = 0;
        for (Body.Block block : file.blocks()) {
            if (block.body().literal("count").equals(Optional.of("0"))) {
                continue;
            }
            boolean typed = block.labels().size() == 2;
            String type = typed ? block.labels().get(0) : block.type();
            ObjectRef ref = ObjectRef.of(
                    type,
                    block.labels().isEmpty()
                            ? ""
                            : block.labels().get(block.labels().size() - 1));
            boolean deploys = typed && DEPLOYS.matcher(type).matches();
            nested.readBlock(treeOf(block.body()), ref, deploys, source);
            if (typed && !deploys && type.startsWith("kubernetes_")) {
                objects++;
                readResource(block, ref);
            } else if (type.equals("module") || (block.type().equals("resource") && type.startsWith("aws_eks_"))) {
                objects += readCluster(block.body(), ref) ? 1 : 0;
            }
        }
        return objects;
    }

    private void readResource(Body.Block block, ObjectRef ref) {
        ApiRemovals.TerraformType type = apis.terraformTypes().get(ref.kind());
        Body body = block.body();
        if (type != null
                && (type.onlyWith().isEmpty()
                        || body.bodies("spec").stream()
                                .anyMatch(spec -> type.onlyWith().stream().anyMatch(name -> hasBlock(spec, name))))) {
            Optional<Body> metadata = body.bodies("metadata").stream().findFirst();
            ObjectRef object = new ObjectRef(
                    type.apiVersion(),
                    type.kind(),
                    metadata.flatMap(fields -> fields.literal("namespace")).orElse(null),
                    metadata.flatMap(fields -> fields.literal("name")).orElse(Template.COMPUTED));
            found.add(new ApiUse(
                    object, source.as(Source.Type.RESOURCE_TYPE, ref.kind()).at(block.line()), ref));
        }
    }

    private static boolean hasBlock(Body body, String name) {
        return !body.bodies(name).isEmpty()
                || body.blocks("dynamic").stream()
                        .anyMatch(block -> block.labels().contains(name));
    }

    /** Returns whether the block sets the version of an EKS cluster. */
    private boolean readCluster(Body body, ObjectRef block) {
        if (block.kind().equals("aws_eks_node_group")
                || body.literal("source").orElse("").matches(".*node.?group.*")) {
            readAmiType(body, block);
        }
        Stream.of("eks_managed_node_groups", "self_managed_node_groups")
                .flatMap(input -> body.bodies(input).stream())
                .flatMap(groups -> groups.attributes().stream())
                .forEach(group -> {
                    if (group.value() instanceof Body settings) {
                        readAmiType(settings, ObjectRef.of("Nodegroup", group.name()));
                    }
                });
        // In a module block, "version" is the module's own.
        List<String> names = block.kind().equals("aws_eks_cluster")
                ? List.of("version")
                : body.literal("source").orElse("").contains("eks")
                        ? List.of("cluster_version", "kubernetes_version")
                        : List.of();
        names.forEach(name -> note(FeatureUsage.Kind.CLUSTER_VERSION_IN_FILE, block, body, name));
        return names.stream().anyMatch(name -> body.value(name).isPresent());
    }

    private void readAmiType(Body body, ObjectRef group) {
        if (body.literal("ami_type").orElse("").startsWith("AL2_")
                && body.value("ami_id").isEmpty()
                && !body.literal("create").equals(Optional.of("false"))) {
            note(FeatureUsage.Kind.AMAZON_LINUX_2_IN_FILE, group, body, "ami_type");
        }
    }

    private void note(FeatureUsage.Kind kind, ObjectRef object, Body body, String name) {
        if (body.value(name).orElse(null) instanceof Expression.Literal value) {
            found.add(new FeatureUsage(kind, object, source.at(value.span().line()), value.text()));
        }
    }

    /** The operands of a computed expression become a list, so that an object in {@code yamlencode({...})} is still found. */
    private static JsonNode treeOf(Expression expression) {
        if (expression instanceof Body body) {
            return treeOf(body);
        }
        if (expression instanceof Expression.Literal literal) {
            return string(literal.text(), literal.form(), literal);
        }
        if (expression instanceof Expression.Interpolated string) {
            return string(string.text(), string.form(), string);
        }
        if (expression instanceof Expression.Reference) {
            return JsonNodeFactory.instance.stringNode(Template.COMPUTED);
        }
        return JsonNodeFactory.instance
                .arrayNode()
                .addAll(expression.parts().stream()
                        .map(TerraformObjects::treeOf)
                        .toList());
    }

    private static JsonNode treeOf(Body body) {
        Mapping mapping = new Mapping();
        for (Body.Attribute attribute : body.attributes()) {
            String key = KUBERNETES_NAMES.getOrDefault(attribute.name(), attribute.name());
            JsonNode value = treeOf(attribute.value());
            mapping.set(
                    key,
                    key.equals("apiVersion") && value.isArray()
                            ? JsonNodeFactory.instance.stringNode(Template.COMPUTED)
                            : value,
                    attribute.line());
        }
        body.blocks().stream().collect(groupingBy(Body.Block::type)).forEach((type, blocks) -> {
            List<JsonNode> trees =
                    blocks.stream().map(block -> treeOf(block.body())).toList();
            mapping.set(
                    KUBERNETES_NAMES.getOrDefault(type, type),
                    trees.size() == 1
                            ? trees.get(0)
                            : JsonNodeFactory.instance.arrayNode().addAll(trees),
                    blocks.get(0).line());
        });
        return mapping;
    }

    private static JsonNode string(String text, Expression.Form form, Expression written) {
        boolean heredoc = form == Expression.Form.HEREDOC;
        return ManifestText.of(text, written.span().line() + (heredoc ? 1 : 0), heredoc);
    }
}
