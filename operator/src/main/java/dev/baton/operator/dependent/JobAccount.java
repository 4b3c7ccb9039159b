package dev.baton.operator.dependent;

import java.util.Set;

/**
 * The service account that the chart creates for jobs.
 *
 * @param namespaces those in which the chart's admission policy limits what the account may write.
 *     Only there is it given rights: a namespace that was taken off the list still has the account
 *     and its Role, but no such limit.
 */
public record JobAccount(String name, Set<String> namespaces) {}
