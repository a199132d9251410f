package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import java.util.List;

/** The names of Karpenter's metrics in a PrometheusRule, and the labels that it matches on them, as {@code key=value}. */
public record MetricUse(ObjectRef rule, List<String> terms) {}
