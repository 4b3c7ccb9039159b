package dev.baton.operator.decide;

/** A Kubernetes event. */
public record Notice(boolean warning, String reason, String message) {}
