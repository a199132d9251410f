package dev.upshift.catalog;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** The short name of each add-on's main image, by the add-on's name. */
public record AddonImages(LocalDate asOf, List<String> sources, Map<String, String> images) {}
