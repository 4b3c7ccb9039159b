package dev.baton.operator.decide.model;

/** A Kubernetes event. */
public record Notice(boolean warning, String reason, String message) {}
