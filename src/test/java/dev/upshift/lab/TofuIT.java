package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.process.Program;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * OpenTofu and the real AWS provider, against the lab. The code has the shape of terraform-aws-modules/eks: a node group
 * with a generated name, the cluster's version and the latest AMI, and add-ons that depend on it.
 * The provider takes 1.3 GB, so the profile {@code tofu} runs this.
 * {@code -Dterraform=PATH} puts a Terraform of one's own in OpenTofu's place.
 */
@Tag("tofu")
class TofuIT {
    private static final String GROUP = "general-20250101120000000000000001";
    private static final String MODULE = """
            terraform {
              required_providers {
                aws = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
              }
            }
            provider "aws" {
              skip_metadata_api_check = true
              max_retries             = 5
            }
            variable "cluster_version" { type = string }
            variable "dns_version" { type = string }
            variable "proxy_version" { type = string }
            variable "password" {
              default   = "CANARY"
              sensitive = true
            }
            resource "aws_eks_cluster" "this" {
              name     = "shop"
              version  = var.cluster_version
              role_arn = "%s"
              vpc_config { subnet_ids = %s }
            }
            data "aws_ssm_parameter" "ami" {
              name = "/aws/service/eks/optimized-ami/${local.version}/amazon-linux-2023/x86_64/standard/recommended/release_version"
            }
            locals {
              version = aws_eks_cluster.this.version
            }
            resource "aws_eks_node_group" "these" {
              for_each               = toset(["general"])
              cluster_name           = aws_eks_cluster.this.name
              node_group_name_prefix = "${each.key}-"
              node_role_arn          = "%s"
              subnet_ids             = %s
              version                = local.version
              release_version        = nonsensitive(data.aws_ssm_parameter.ami.value)
              scaling_config {
                min_size     = 1
                max_size     = 4
                desired_size = 2
              }
            }
            resource "aws_eks_addon" "these" {
              for_each      = { coredns = var.dns_version, kube-proxy = var.proxy_version }
              cluster_name  = aws_eks_cluster.this.name
              addon_name    = each.key
              addon_version = each.value
              depends_on    = [aws_eks_node_group.these]
            }
            import {
              to = aws_eks_cluster.this
              id = "shop"
            }
            import {
              to = aws_eks_node_group.these["general"]
              id = "shop:%s"
            }
            import {
              for_each = toset(["coredns", "kube-proxy"])
              to       = aws_eks_addon.these[each.key]
              id       = "shop:${each.key}"
            }
            """;
    private static final String SETTINGS = """
            addons: {builds: latest}
            owners:
              - {object: Addon/vpc-cni, owner: upshift}
            terraform:
              folder: .
              valuesFile: versions.auto.tfvars
              variables:
                cluster: cluster_version
                nodegroups: {general-*: cluster_version}
                addons: {coredns: dns_version, kube-proxy: proxy_version}
            """;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    private final Path program = Optional.ofNullable(System.getProperty("terraform"))
            .map(Path::of)
            .orElseGet(() -> Programs.ofThisMachine().bin("opentofu", "1.11.5").resolve("tofu"));

    @Test
    void anUpgradeWithOneVariableEndsWithAnEmptyPlan() throws IOException {
        ClusterSpec shop = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named(GROUP).sizes(1, 4, 2))
                .with(WorkloadSpec.deployment("shop", "web").replicas(2));
        try (Lab lab = Lab.start(shop, folder)) {
            lab.grantRightsToApply();
            Tool tool = withModule(lab);
            tofu(tool, "init");
            tofu(tool, "apply", "-auto-approve");
            tofu(tool, "plan", "-out=jump", "-var=cluster_version=1.34");
            assertThat(tool.run("terraform guard jump --cluster shop").expect(3).all())
                    .contains("tf-skips-minor")
                    .doesNotContain("CANARY");

            tool.run("plan upgrade --cluster shop --to 1.33 --save plan.json " + Lab.AS_OF)
                    .expect(0);
            try (Tool.Run applying = tool.start("apply plan.json " + Lab.AS_OF + " " + Lab.BRISKLY)) {
                // The provider starts about twenty times, which can take longer than other runs may.
                applying.process().awaitExit(Duration.ofMinutes(25));
                assertThat(applying.result().expect(0).all()).contains("dry plan", "Commit");
            }

            assertThat(lab.controlPlane().serving()).contains(KubeVersion.parse("1.33"));
            assertThat(lab.ask(LabFleet::nodes)).allMatch(node -> node.kubelet().equals(KubeVersion.parse("1.33")));
            assertThat(lab.aws().calls("eks:UpdateClusterVersion")).hasSize(1);
            assertThat(lab.aws().calls("eks:UpdateNodegroupVersion")).hasSize(1);
            // CoreDNS is updated before any node is replaced, although Terraform has the opposite order.
            assertThat(lab.aws().calls())
                    .filteredOn(call -> call.action().equals("eks:UpdateNodegroupVersion")
                            || call.action().equals("eks:UpdateAddon")
                                    && call.input().path("addonName").asString().equals("coredns"))
                    .first()
                    .extracting(AwsFront.Call::action)
                    .isEqualTo("eks:UpdateAddon");
            assertThat(tofu(tool, "plan", "-detailed-exitcode")).contains("No changes.");
        }
    }

    private Tool withModule(Lab lab) throws IOException {
        Programs programs = Programs.ofThisMachine();
        Path home = Files.createDirectories(folder.resolve("module"));
        Nodegroup group = lab.eks().nodegroup(GROUP).orElseThrow();
        Files.writeString(
                home.resolve("main.tf"),
                MODULE.formatted(
                        AwsFront.CLUSTER_ROLE,
                        Json.MAPPER.writeValueAsString(lab.eks().cluster().subnetIds()),
                        lab.eks().groupDetail(GROUP).orElseThrow().nodeRole(),
                        Json.MAPPER.writeValueAsString(group.subnetIds()),
                        GROUP));
        Files.writeString(
                home.resolve("versions.auto.tfvars"),
                "cluster_version = \"1.32\"\ndns_version = \"%s\"\nproxy_version = \"%s\"\n"
                        .formatted(
                                lab.eks().addon("coredns").orElseThrow().version(),
                                lab.eks().addon("kube-proxy").orElseThrow().version()));
        Files.writeString(home.resolve("upshift.yaml"), SETTINGS);
        Path mirror = programs.bin("terraform-provider-aws", "6.46.0").resolveSibling("plugins");
        Path config = Files.writeString(
                home.resolve("tofurc"),
                "provider_installation {\n filesystem_mirror { path = \"" + mirror + "\" }\n}\n");
        Map<String, String> environment = new HashMap<>(lab.aws().environment());
        environment.putAll(
                Map.of("TF_CLI_CONFIG_FILE", config.toString(), "CHECKPOINT_DISABLE", "1", "HOME", home.toString()));
        return new Tool(home, environment).withPath(onlyProgramOnThePath());
    }

    private Path onlyProgramOnThePath() throws IOException {
        Path bin = Files.createDirectories(folder.resolve("bin"));
        Files.createSymbolicLink(bin.resolve(program.getFileName()), program);
        return bin;
    }

    private String tofu(Tool tool, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(program.toString(), "-chdir=" + tool.folder(), arguments[0], "-no-color", "-input=false"));
        command.addAll(List.of(arguments).subList(1, arguments.length));
        Program.Ended ended = Program.of(command)
                .with(Map::clear)
                .with(variables -> variables.putAll(tool.environment()))
                .run(Duration.ofMinutes(5));
        assertThat(ended.exit())
                .as("%s%n%s%s", command, ended.text(), ended.errors())
                .isZero();
        return ended.text();
    }
}
