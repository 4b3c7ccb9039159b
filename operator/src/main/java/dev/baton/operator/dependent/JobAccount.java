package dev.baton.operator.dependent;

import java.util.Set;

/**
 * The chart's account for jobs.
 *
 * @param namespaces those in which the chart's admission policy limits it. A namespace that has
 *     left the list still has the account and its Role, and no limit.
 */
public record JobAccount(String name, Set<String> namespaces) {}
